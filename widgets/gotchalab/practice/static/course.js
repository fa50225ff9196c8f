// The course: each lesson with its tasks, and export, import and reset.
import { button, download, element } from "../../player/static/dom.js";
import { mountPanel } from "./panel.js";

const MOST_IMPORT_BYTES = 2_000_001; // one past what Python accepts, so that it can say why

/** @param {Task} task */
function taskRow({ kind, title, done, words, next }) {
  const status = [words, next && "next"].filter(Boolean).join(" · ");
  return element(
    "li",
    { class: done ? "gl-good" : next ? "gl-accent" : "" },
    element("b", { "aria-hidden": "true" }, done ? "✓" : next ? "→" : "○"),
    element("span", {}, `${kind}: ${title}`),
    element("small", {}, status),
  );
}

/** @param {Lesson} lesson @param {boolean} saved */
function lessonCard({ title, summary, minutes, tasks, isExtra }, saved) {
  const done = tasks.filter((task) => task.done).length;
  const facts = `${isExtra ? "About" : "Core: about"} ${minutes} minutes${saved ? ` · ${done} of ${tasks.length} done` : ""}`;
  return element(
    "article",
    {},
    element("div", { class: "gl-actions" }, element("strong", { class: "gl-title" }, title), element("small", {}, facts)),
    element("p", {}, summary),
    saved && element("ul", {}, tasks.map(taskRow)),
  );
}

/** @param {Ask} ask */
function tools(ask) {
  const picker = element("input", { type: "file", accept: ".json", hidden: true });
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (file) ask("import", await file.slice(0, MOST_IMPORT_BYTES).text());
    picker.value = "";
  };
  /** @param {boolean} shown */
  const showQuestion = (shown) => {
    question.hidden = !shown;
    (shown ? cancel : reset).focus();
  };
  const reset = button("Reset…", () => showQuestion(true), { "data-keep": "reset" });
  const confirm = () => {
    showQuestion(false);
    ask("reset");
  };
  const cancel = button("Cancel", () => showQuestion(false));
  const question = element("span", { class: "gl-actions", hidden: true }, "Start again from nothing?", button("Yes, reset", confirm), cancel);
  const importer = button("Import progress", () => picker.click(), { "data-keep": "import" });
  return element("div", { class: "gl-actions" }, button("Export progress", () => ask("export")), importer, reset, question, picker);
}

/** @param {CourseView} view @param {Ask} ask */
const draw = (view, ask) => [
  view.lessons.map((lesson) => lessonCard(lesson, view.saved)),
  view.saved && tools(ask),
  view.notice && element("p", { class: "gl-note gl-good" }, view.notice),
];

/** @param {PanelContext<CourseView>} context */
function render(context) {
  const { model } = context;
  const stop = mountPanel(context, "gl-course", draw);
  /** @param {{ name: string, text?: string }} file */
  const save = (file) => file.text && download(file.name, new Blob([file.text], { type: "application/json" }));
  model.on("msg:custom", save);
  return () => {
    model.off("msg:custom", save);
    stop();
  };
}

export default { render };
