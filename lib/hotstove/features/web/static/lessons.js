// Changing one lesson, or all that are selected.

const editor = byId("editor");
const editorForm = one("form", editor);
const selectedIds = new Set();
let editing = null; // The action, and the version of each lesson by its id.

const selectable = () => all(".lesson-row[data-id]:not([hidden])");
const selection = () => selectable().filter((row) => selectedIds.has(row.dataset.id));
const rowsOf = (ids) => all(".lesson-row[data-id]").filter((row) => ids.includes(row.dataset.id));
const versions = (rows) => Object.fromEntries(rows.map(({ dataset }) => [dataset.id, dataset.version]));

// Only lessons that are shown count as selected, so that nothing out of sight is changed.
function showSelection() {
  const [rows, chosen] = [selectable(), selection()];
  for (const row of rows) one(".pick input", row).checked = selectedIds.has(row.dataset.id);
  const { most } = byId("selection").dataset;
  const tooMany = chosen.length > most;
  byId("selection").hidden = chosen.length === 0 || byId("lessons").hidden;
  byId("selected").textContent = `${chosen.length} selected${tooMany ? `. At most ${most} can change at once.` : ""}`;
  byId("pick-all").hidden = rows.length === 0;
  one("#pick-all input").checked = rows.length > 0 && chosen.length === rows.length;
  const areForgotten = chosen.some((row) => row.dataset.status === "forgotten");
  for (const button of all("#selection [data-action]")) {
    button.hidden = tooMany || (button.dataset.action === "restore") !== areForgotten;
  }
}

function readFields() {
  const data = new FormData(editorForm);
  return { ...Object.fromEntries(data), on: data.getAll("on"), errors: data.has("errors") };
}

function openEditor(action, lessons, fields) {
  const rows = rowsOf(Object.keys(lessons));
  if (rows.length === 0) return;
  editing = { action, lessons };
  const first = JSON.parse(rows[0].dataset.fields);
  for (const field of all("[name]", editorForm)) {
    const value = (fields ?? first)[field.name];
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = value === true || [value].flat().includes(field.value);
    else field.value = value;
  }
  for (const group of all("fieldset", editor)) group.hidden = group.dataset.for !== action;
  const group = one("fieldset:not([hidden])", editor);
  byId("editor-title").textContent = group.dataset.title;
  byId("editor-mined").hidden = !rows.some((row) => "mined" in row.dataset);
  write(byId("editor-subject"), rows.length > 1 ? `All ${rows.length} lessons get what you choose here.` : first.text);
  write(one("[role=alert]", editor), "");
  editor.showModal();
  (one(":checked", group) ?? one("[name]", group)).focus();
}

async function change(action, lessons, fields) {
  showOutcome(await post(`/lessons/${action}`, { lessons, fields }));
  for (const id in lessons) selectedIds.delete(id);
}

const save = () =>
  whileBusy(editorForm, async () => {
    try {
      await change(editing.action, editing.lessons, readFields());
      closeEditor();
      await refresh();
    } catch (error) {
      write(one("[role=alert]", editor), error.message);
      // The message has told of any change made elsewhere, so a second try may replace it.
      await refresh();
      Object.assign(editing.lessons, versions(rowsOf(Object.keys(editing.lessons))));
    }
  });

function closeEditor() {
  drafts.set("editor", null);
  editor.close();
}

function pressed(button) {
  const { action } = button.dataset;
  const row = button.closest(".lesson-row");
  const lessons = versions(row ? [row] : selection());
  if (one(`[data-for="${action}"]`, editor)) return openEditor(action, lessons);
  whileBusy(row ?? byId("selection"), async () => {
    await change(action, lessons).catch(showProblem);
    await refresh();
    // What had the focus has left the list.
    byId("undo").focus({ preventScroll: true });
  });
}

addEventListener("click", ({ target }) => target.matches("[data-action]") && pressed(target));
byId("lessons").addEventListener("change", ({ target }) => {
  if (!target.matches("[type=checkbox]")) return;
  for (const { dataset } of target.closest(".pick") ? [target.closest(".lesson-row")] : selectable()) {
    if (target.checked) selectedIds.add(dataset.id);
    else selectedIds.delete(dataset.id);
  }
  showSelection();
});
byId("unselect").addEventListener("click", () => {
  selectedIds.clear();
  showSelection();
});
addEventListener("filtered", showSelection);

editorForm.addEventListener("input", ({ target }) => {
  if (target.name === "folder") editorForm.elements.scope.value = "folder";
  drafts.set("editor", { ...editing, fields: readFields() });
});
editorForm.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
editorForm.elements.text.addEventListener("keydown", (event) => sendOnEnter(event, save));
editor.addEventListener("cancel", closeEditor);
byId("editor-cancel").addEventListener("click", closeEditor);
addEventListener("DOMContentLoaded", () => {
  const draft = drafts.get("editor");
  if (draft) openEditor(draft.action, draft.lessons, draft.fields);
});
