// Deciding on findings.

const rewording = (card) => one("label:not([hidden]) textarea", card)?.value;

function showRewording(card, on) {
  for (const part of all("[data-rewording]", card)) part.hidden = part.dataset.rewording !== String(on);
}

function setRewording(card, on) {
  const field = one("textarea", card);
  if (!on) {
    card.reset();
    drafts.set(card.id, null);
  }
  showRewording(card, on);
  field.selectionStart = field.value.length;
  (on ? field : one("[value=reword]", card)).focus();
}

function restoreRewordings() {
  for (const card of all(".finding")) {
    const draft = drafts.get(card.id);
    if (draft === null || rewording(card) !== undefined) continue;
    one("textarea", card).value = draft;
    showRewording(card, true);
  }
}

// A dismissed finding does not come back by itself, so that takes a second press.
function arm(button, on) {
  button.dataset.label ??= button.textContent;
  button.classList.toggle("armed", on);
  button.textContent = button.dataset.label + (on ? " for good?" : "");
}

const decide = (card, action, text) =>
  whileBusy(card, async () => {
    try {
      showOutcome(await post(`/review/${action}`, { id: card.dataset.id, text }));
    } catch (error) {
      if (!error.gone) return write(one("[role=alert]", card), error.message);
      const lost = rewording(card) ? ` Your wording was not saved: "${rewording(card)}"` : "";
      showOutcome({ message: error.message + lost });
    }
    drafts.set(card.id, null);
    const next = card.nextElementSibling ?? card.previousElementSibling ?? one("#review h1");
    card.remove();
    next.focus();
    one(".actions", next)?.scrollIntoView({ block: "nearest" });
    await refresh();
  });

// A lesson is one line, so Enter sends it. With Shift it was meant as a new line, and does nothing.
function sendOnEnter(event, send) {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (!event.shiftKey && !event.altKey) send();
}

const findings = byId("findings");
findings.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape" && target.matches(".armed")) arm(target, false);
  if (!target.matches("textarea")) return;
  if (key === "Escape" && !event.isComposing) setRewording(target.form, false);
  sendOnEnter(event, () => decide(target.form, "accept", target.value));
});
findings.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: card, submitter: button } = event;
  if (button.value === "reword" || button.value === "cancel") setRewording(card, button.value === "reword");
  else if (button.value === "dismiss" && !button.matches(".armed")) {
    button.focus(); // Safari gives none to a button that is clicked.
    arm(button, true);
  } else decide(card, button.value, button.dataset.keep ?? rewording(card));
});
findings.addEventListener("input", ({ target }) => drafts.set(target.form.id, target.value));
findings.addEventListener("focusout", ({ target }) => target.matches(".armed") && arm(target, false));
addEventListener("refreshed", restoreRewordings);
restoreRewordings();
