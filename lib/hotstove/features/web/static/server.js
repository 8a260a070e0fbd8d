// Talking to the server, and keeping the page the same as the store.

const PROJECT = document.body.dataset.project;
const POLL_MS = 3000;
const NO_ANSWER = "The server does not answer. Start hotstove serve again, and open the address that it prints. What you typed is kept.";

// The token comes in the address that `serve` prints, and leaves the address bar at once. The project
// joins it, since the next server on this port may be started in another one.
const offered = new URLSearchParams(location.search).get("token");
if (offered) inBrowser.set("token", offered);
setParameters({ token: null, project: PROJECT });

async function ask(path, body) {
  const response = await fetch(`${path}?project=${encodeURIComponent(PROJECT)}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "X-Hotstove-Token": inBrowser.get("token") ?? "" },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `${response.statusText}.` }));
  throw Object.assign(new Error(refusal.error), { gone: refusal.gone });
}

const post = async (path, body) => (await ask(path, body)).json();

// Backticks mark code. Nothing else is markup.
function write(element, text) {
  const code = (part) => Object.assign(document.createElement("code"), { textContent: part });
  element.replaceChildren(...text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : part)));
  element.hidden = !text;
}

// What is being typed outlasts a reload, a restart of the server and a visit to another project.
const drafts = {
  get: (name) => JSON.parse(inBrowser.get(`draft ${PROJECT} ${name}`)),
  set: (name, value) => inBrowser.set(`draft ${PROJECT} ${name}`, value === null ? null : JSON.stringify(value)),
};

const lastOutcome = () => JSON.parse(inTab.get(`outcome ${PROJECT}`));

// It stays until the next one, with its undo.
function showOutcome(outcome) {
  inTab.set(`outcome ${PROJECT}`, JSON.stringify(outcome));
  byId("outcome").hidden = !outcome;
  byId("undo").hidden = !outcome?.undo;
  write(byId("message"), outcome?.message ?? "");
  fitDock();
}

// The undo stays if the server was not reached, so that it can be tried again.
const showProblem = ({ message }) => showOutcome({ message, undo: message === NO_ANSWER && lastOutcome()?.undo });

function fitDock() {
  document.documentElement.style.scrollPaddingBottom = `${byId("dock").offsetHeight}px`;
}

// One change at a time: the next would be about a page that is out of date.
async function whileBusy(element, work) {
  if (one("[aria-busy=true]")) return;
  element.ariaBusy = "true";
  try { await work(); } finally { element.ariaBusy = null; }
}

// Only a part that the server now sends differently is replaced.
const asSent = new WeakMap();
const PARTS = "[data-live], [data-keyed] > *";
for (const part of all(PARTS)) asSent.set(part, part.outerHTML);

function replaceParts(fresh) {
  for (const list of all("[data-keyed]")) {
    const gone = [...list.children].filter((item) => !fresh.getElementById(item.id));
    for (const item of gone) if (!one("label:not([hidden]) textarea", item)) item.remove();
  }
  for (const part of all(PARTS, fresh)) {
    const old = byId(part.id);
    if (old && asSent.get(old) === part.outerHTML) continue;
    asSent.set(part, part.outerHTML);
    // A new item comes last, so that nothing moves under the pointer.
    if (old) old.replaceWith(part);
    else byId(part.parentElement.id).append(part);
  }
}

let latestRefresh = 0;
async function refresh() {
  const number = ++latestRefresh;
  const text = await ask("/").then((response) => response.text(), () => null);
  if (text === null || number !== latestRefresh) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  const [open, focused] = [openParts(), document.activeElement];
  const focusedIn = focused.closest("[id]")?.id;
  document.body.dataset.revision = fresh.body.dataset.revision;
  replaceParts(fresh);
  for (const id of open) byId(id)?.setAttribute("open", "");
  showView();
  readFilters();
  dispatchEvent(new Event("refreshed"));
  const place = !focused.isConnected && byId(focusedIn);
  if (place) (one("label:not([hidden]) textarea, summary", place) ?? place).focus({ preventScroll: true });
}

// Parts that are slow to make, or that need the token, come when their view is shown.
const loaded = new Map();
function loadParts() {
  for (const part of all("section:not([hidden]) [data-load]")) {
    const path = part.dataset.load;
    if (loaded.has(path) && !part.dataset.filled) fill(part, loaded.get(path));
    ask(path).then((response) => response.text()).then(
      (html) => {
        if (html !== loaded.get(path) || !part.dataset.filled) fill(part, html);
        loaded.set(path, html);
      },
      (error) => part.dataset.filled || write(one("p", part), error.message),
    );
  }
}

function fill(part, html) {
  part.innerHTML = html;
  part.dataset.filled = "true";
}

async function poll() {
  if (document.hidden || one("[aria-busy=true]")) return;
  const answer = await ask("/revision").then((response) => response.json(), () => null);
  if (answer && answer.revision !== document.body.dataset.revision && !one("[aria-busy=true]")) await refresh();
}

async function keepPolling() {
  try { await poll(); } finally { setTimeout(keepPolling, POLL_MS); }
}

byId("undo").addEventListener("click", () =>
  whileBusy(byId("outcome"), async () => {
    await post("/undo", { id: lastOutcome().undo }).then(showOutcome, showProblem);
    await refresh();
  }),
);
byId("close-outcome").addEventListener("click", () => showOutcome(null));
// The second half of a double click would land on whatever has moved under the pointer.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches("button:not(#theme)")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);
addEventListener("navigated", () => lastOutcome()?.undo || showOutcome(null));
addEventListener("navigated", loadParts);
addEventListener("refreshed", loadParts);
document.addEventListener("visibilitychange", poll);
new ResizeObserver(fitDock).observe(byId("dock"));
showOutcome(lastOutcome());
setTimeout(keepPolling, POLL_MS);
