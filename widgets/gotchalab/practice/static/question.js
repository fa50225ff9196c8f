// A prediction: choices or a number, and then the verdict.
import { button, element, sentence } from "../../player/static/dom.js";
import { followLinks } from "../../player/static/links.js";
import { heading, listing, mountPanel } from "./panel.js";

const SHORT_LISTING = 5; // lines

/** @param {number} index */
const letter = (index) => String.fromCharCode(65 + index);

/** @param {Spans[]} choices @param {Verdict | null} verdict */
function choiceList(choices, verdict) {
  const rows = choices.map((spans, i) => {
    const tags = [verdict?.picked === i && "yours", verdict?.right === i && "✓ right"].filter(Boolean);
    const tone = verdict?.right === i ? "gl-good" : verdict?.picked === i ? "gl-changed" : "";
    const radio = element("input", { type: "radio", name: "answer", value: i, required: true, disabled: Boolean(verdict), checked: verdict?.picked === i, "data-keep": "answer" });
    const words = element("span", {}, sentence(spans));
    return element("label", { class: `gl-choice ${tone}` }, radio, element("b", {}, letter(i)), words, element("small", {}, tags.join(" · ")));
  });
  /** @param {KeyboardEvent} event */
  const pickByLetter = (event) => {
    const radio = rows.find((_, i) => letter(i) === event.key.toUpperCase())?.querySelector("input");
    if (!radio || event.ctrlKey || event.metaKey || event.altKey) return;
    radio.click();
    radio.focus();
  };
  return element("div", { class: "gl-choices", role: "radiogroup", "aria-label": "Choices", onkeydown: pickByLetter }, rows);
}

/** @param {QuestionView} view */
function numberBox(view) {
  const input = element("input", { name: "answer", inputmode: "decimal", autocomplete: "off", maxlength: 40, required: true, "data-keep": "answer" });
  return element("label", { class: "gl-guess" }, "Your guess", input, view.unit);
}

/** @param {QuestionView} view @param {Ask} ask */
function open(view, ask) {
  /** @param {Event} event @returns {void} */
  const onsubmit = (event) => {
    event.preventDefault();
    const given = new FormData(form).get("answer");
    ask("answer", view.choices ? Number(given) : given);
  };
  const actions = element(
    "div",
    { class: "gl-actions" },
    element("button", { type: "submit", class: "gl-primary" }, "Lock in"),
    button("Skip", () => ask("skip")),
    button("Reveal without recording", () => ask("reveal"), { class: "gl-aside", title: "For instructors" }),
  );
  const cover = view.hasReveal && element("p", { class: "gl-cover" }, "The animation is covered until you answer or skip.");
  const form = element("form", { onsubmit }, view.choices ? choiceList(view.choices, view.verdict) : numberBox(view), actions, cover);
  return element("div", { class: "gl-columns" }, view.code && listing(view.code, true), form);
}

/** @param {QuestionView} view @param {Verdict} verdict @param {Ask} ask */
function closed(view, { tone, headline, sentences }, ask) {
  const paragraphs = sentences.map((spans) => element("p", {}, sentence(spans)));
  const again = button("Ask me again", () => ask("again"), { class: "gl-aside", "data-keep": "answer" });
  const first = element("p", { class: "gl-actions" }, element("strong", {}, sentence(headline)), again);
  const note = element("div", { class: `gl-note gl-${tone}` }, first, paragraphs);
  // A long listing would push the animation off the screen.
  const keepsCode = view.code && (!view.hasReveal || view.code.split("\n").length <= SHORT_LISTING);
  return [keepsCode && listing(view.code, true), view.choices && choiceList(view.choices, view.verdict), note];
}

/** @param {QuestionView} view @param {Ask} ask */
const draw = (view, ask) => [heading("Predict", sentence(view.question)), view.verdict ? closed(view, view.verdict, ask) : open(view, ask)];

/** @param {PanelContext<QuestionView>} context */
export function renderQuestion(context) {
  const { model, el } = context;
  const stop = mountPanel(context, "gl-question", draw);
  el.lastElementChild?.setAttribute("data-key", model.get("_view").key);
  // A link to the animation behind this question uncovers it.
  const stopFollowing = followLinks((link) => link.get("behind") === model.get("_view").key && model.send({ action: "reveal" }));
  return () => [stop(), stopFollowing()];
}

export default { render: renderQuestion };
