// Where the reader is. The address holds the filters and the view, or one lesson as "#lessons/ID".
// Each entry of the history also holds what was open, and how far the page was scrolled.

const VIEWS = all("main > section").map((section) => section.id);
const FILTERS = ["status", "scope", "confidence", "source", "profile", "effect"];
const openParts = () => all("main details[id][open]").map((part) => part.id);

function setParameters(values) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(history.state, "", address);
}

function savePlace() {
  history.replaceState({ scroll: scrollY, open: openParts() }, "");
}

function showView() {
  const [name] = location.hash.slice(1).split("/");
  const view = VIEWS.includes(name) ? name : VIEWS[0];
  for (const id of VIEWS) {
    byId(id).hidden = id !== view;
    one(`nav a[href="#${id}"]`).ariaCurrent = id === view ? "page" : null;
  }
  return view;
}

const fold = (text) => text.normalize("NFKD").replace(/[\p{M}`]/gu, "").toLowerCase();

function filterLessons() {
  const chosen = Object.fromEntries(new FormData(one(".filters")));
  const words = fold(chosen.query).split(/\s+/);
  const rows = all(".lesson-row");
  const isListed = ({ dataset }) => chosen.status === "forgotten" || dataset.status !== "forgotten";
  for (const row of rows) {
    const text = fold(row.dataset.text);
    const has = (name) => ["", row.dataset[name], ...row.dataset[name].split(" ")].includes(chosen[name]);
    row.hidden = !(isListed(row) && words.every((word) => text.includes(word)) && FILTERS.every(has));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  const listed = rows.filter(isListed).length;
  byId("shown").textContent = shown < listed ? `${shown} of ${listed} shown` : "";
  byId("no-match").hidden = shown > 0 || rows.length === 0;
  dispatchEvent(new Event("filtered"));
}

function readFilters() {
  const given = new URLSearchParams(location.search);
  for (const field of one(".filters").elements) {
    const value = given.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.value = "";
  }
  filterLessons();
}

function writeFilters() {
  setParameters(Object.fromEntries(new FormData(one(".filters"))));
  filterLessons();
}

function navigate(event) {
  const view = showView();
  readFilters();
  const lesson = all(".lesson").find((each) => `#${each.id}` === location.hash);
  if (lesson?.parentElement.hidden && event && !history.state) {
    one(".filters").reset();
    if (lesson.parentElement.dataset.status === "forgotten") byId("filter-status").value = "forgotten";
    writeFilters();
  }
  if (history.state) {
    for (const part of all("main details[id]")) part.open = history.state.open.includes(part.id);
    scrollTo(0, history.state.scroll);
  } else if (lesson) {
    lesson.open = true;
    one("summary", lesson).focus();
    lesson.scrollIntoView({ block: "center" });
  } else {
    scrollTo(0, 0);
    if (location.hash) one(`#${view} h1`).focus();
  }
  dispatchEvent(new Event("navigated"));
}

// Another project opens on the same view, with the same filters.
function aimSwitch(link) {
  const address = new URL(location);
  address.searchParams.set("project", link.dataset.switch);
  link.href = address;
}

let scrollTimer;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(savePlace, 300);
});
addEventListener("click", ({ target }) => {
  if (target.closest("a")) savePlace();
  if (target.closest(".project")) all("[data-switch]").forEach(aimSwitch);
  else one("details.project")?.removeAttribute("open");
  // The summary is about to open or close its lesson.
  const lesson = target.closest(".lesson > summary")?.parentElement;
  if (lesson) history.replaceState(history.state, "", lesson.open ? "#lessons" : `#${lesson.id}`);
});
addEventListener("toggle", savePlace, true);
addEventListener("beforeunload", savePlace);
addEventListener("popstate", navigate);
one(".filters").addEventListener("input", writeFilters);
one(".filters").addEventListener("submit", (event) => event.preventDefault());
one(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  one("main").focus();
});

history.scrollRestoration = "manual";
if (inTab.get("place")) history.replaceState(JSON.parse(inTab.get("place")), "");
inTab.set("place", null);
// After the other scripts, which note the page as the server sent it.
addEventListener("DOMContentLoaded", () => navigate());
// By then the browser has scrolled to the address's fragment.
const arrival = history.state;
if (arrival) addEventListener("load", () => scrollTo(0, arrival.scroll));
