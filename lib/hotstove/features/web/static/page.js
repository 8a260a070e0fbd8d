"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const VIEWS = all("main > section").map((section) => section.id);

// A browser may refuse storage. Values then last as long as the page.
const remembered = new Map();
function remember(name, value) {
  remembered.set(name, value);
  try { localStorage.setItem(name, value); } catch {}
}
function recall(name) {
  try { return localStorage.getItem(name) ?? remembered.get(name); } catch { return remembered.get(name); }
}

// The token comes in the address that `serve` prints, and leaves the address bar at once.
function takeToken() {
  const address = new URL(location);
  if (!address.searchParams.has("token")) return;
  remember("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

function toggleTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

// The address names a view, or one lesson as "#lessons/ID".
function showView() {
  const [name] = location.hash.slice(1).split("/");
  const view = VIEWS.includes(name) ? name : VIEWS[0];
  for (const id of VIEWS) {
    one(`#${id}`).hidden = id !== view;
    one(`nav a[href="#${id}"]`).ariaCurrent = id === view ? "page" : null;
  }
  return view;
}

function navigate() {
  const view = showView();
  const lesson = all(".lesson").find((each) => `#${each.id}` === location.hash);
  scrollTo(0, 0);
  if (!lesson) return one(`#${view} h1`).focus();
  one(".filters").reset();
  filterLessons();
  lesson.open = true;
  one("summary", lesson).focus();
}

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filterLessons() {
  const { query, confidence, source, profile, effect } = Object.fromEntries(new FormData(one(".filters")));
  const words = fold(query).split(/\s+/);
  const lessons = all(".lesson");
  for (const lesson of lessons) {
    const { dataset } = lesson;
    const text = fold(dataset.text);
    lesson.hidden = !(
      words.every((word) => text.includes(word)) &&
      ["", dataset.confidence].includes(confidence) &&
      ["", dataset.source].includes(source) &&
      ["", dataset.profile].includes(profile) &&
      ["", ...dataset.effect.split(" ")].includes(effect)
    );
  }
  const shown = lessons.filter((lesson) => !lesson.hidden).length;
  one("#shown").textContent = shown < lessons.length ? `${shown} of ${lessons.length} shown` : "";
  one("#no-match").hidden = shown > 0 || lessons.length === 0;
}

let toastTimer;
function toast(text) {
  one("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (one("#toast").textContent = ""), 5000);
}

function setRewording(card, on) {
  if (!on) card.reset();
  for (const part of all("[data-rewording]", card)) part.hidden = part.dataset.rewording !== String(on);
  const field = one("textarea", card);
  field.selectionStart = field.value.length;
  (on ? field : one("[value=reword]", card)).focus();
}

// Dismissing is for good, so it takes a second press.
function arm(button, on) {
  button.dataset.label ??= button.textContent;
  button.classList.toggle("armed", on);
  button.textContent = button.dataset.label + (on ? " for good?" : "");
}

async function post(action, body) {
  const response = await fetch(`/review/${action}${location.search}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Hotstove-Token": recall("token") ?? "" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Start hotstove serve again, and open the address that it prints.");
  });
  const answer = await response.json().catch(() => ({ error: `${response.statusText}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer.message;
}

// Only the parts marked live are replaced, so that filters and half-typed wordings stay.
async function refresh() {
  const response = await fetch(`/${location.search}`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const chosen = Object.fromEntries(new FormData(one(".filters")));
  for (const part of all("[data-live]", fresh)) one(`#${part.id}`).replaceWith(part);
  for (const option of all(".filters option")) option.selected = option.value === chosen[option.parentElement.name];
  showView();
  filterLessons();
}

const rewording = (card) => one("label:not([hidden]) textarea", card)?.value;

async function decide(card, action, text) {
  if (card.ariaBusy) return;
  const problem = one("[role=alert]", card);
  card.ariaBusy = "true";
  try {
    toast(await post(action, { id: card.dataset.id, text }));
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
    return;
  } finally {
    card.ariaBusy = null;
  }
  (card.nextElementSibling ?? card.previousElementSibling ?? one("#review h1")).focus();
  card.remove();
  await refresh();
}

function step(by) {
  const stops = all("main > section:not([hidden]) :is(.lesson:not([hidden]) > summary, .finding, td a)");
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  stops[at < 0 ? 0 : at + by]?.focus();
}

function search() {
  history.pushState(null, "", "#lessons");
  showView();
  one(".filters input").select();
}

const SHORTCUTS = { "/": search, j: () => step(1), k: () => step(-1), t: toggleTheme };
VIEWS.forEach((view, at) => (SHORTCUTS[at + 1] = () => (location.hash = view)));

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("textarea")) {
    if (key === "Escape") setRewording(target.form, false);
    if (key === "Enter") {
      event.preventDefault();
      decide(target.form, "accept", target.value);
    }
  } else if (key === "Escape") {
    one("details.project")?.removeAttribute("open");
    if (target.matches("input")) target.blur();
  } else if (target.matches("input") && (key === "Enter" || key === "ArrowDown")) {
    event.preventDefault();
    step(1);
  } else if (!target.matches("input, select") && key in SHORTCUTS) {
    event.preventDefault();
    SHORTCUTS[key]();
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: card, submitter: button } = event;
  if (!card.matches(".finding")) return;
  if (button.value === "reword" || button.value === "cancel") setRewording(card, button.value === "reword");
  else if (button.value === "dismiss" && !button.matches(".armed")) arm(button, true);
  else decide(card, button.value, button.dataset.keep ?? rewording(card));
});

addEventListener("focusout", ({ target }) => target.matches?.(".armed") && arm(target, false));
addEventListener("click", (event) => {
  if (!event.target.closest(".project")) one("details.project")?.removeAttribute("open");
  // The second half of a double click would land on the next finding, unread.
  if (event.detail > 1 && event.target.matches(".finding button")) event.preventDefault();
});
addEventListener("hashchange", navigate);
one(".filters").addEventListener("input", filterLessons);
one("#theme").addEventListener("click", toggleTheme);
one(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  one("main").focus();
});

if (recall("theme")) document.documentElement.dataset.theme = recall("theme");
takeToken();
filterLessons();
if (location.hash) navigate();
else showView();
