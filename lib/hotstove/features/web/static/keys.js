// The keyboard, and the theme.

function toggleTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  inBrowser.set("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

function step(by) {
  const stops = all("main > section:not([hidden]) :is(.lesson-row:not([hidden]) summary, .finding, td a)");
  const at = stops.findIndex((stop) => (stop.closest(".lesson-row") ?? stop).contains(document.activeElement));
  stops[at < 0 ? 0 : at + by]?.focus();
}

function goTo(view) {
  savePlace();
  history.pushState(null, "", `#${view}`);
  navigate();
}

function search() {
  if (byId("lessons").hidden) goTo("lessons");
  one(".filters input").focus();
  one(".filters input").select();
}

const SHORTCUTS = { "/": search, j: () => step(1), k: () => step(-1), t: toggleTheme };
VIEWS.forEach((view, at) => (SHORTCUTS[at + 1] = () => goTo(view)));

// A key that is held down would press a button twice, or press the next one unread.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  const isSearch = target.matches("[type=search]");
  if (key === "Escape") {
    one("details.project")?.removeAttribute("open");
    if (!isSearch) return;
    target.value = "";
    writeFilters();
    target.blur();
  } else if (isSearch && (key === "Enter" || key === "ArrowDown")) {
    event.preventDefault();
    step(1);
  } else if (!isSearch && !target.matches("textarea, select") && key in SHORTCUTS) {
    event.preventDefault();
    SHORTCUTS[key]();
  }
});

byId("theme").addEventListener("click", toggleTheme);
