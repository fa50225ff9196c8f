// What a decoded error points to, what to do, and the lines to paste in each place.
import { element, sentence } from "../../../player/static/dom.js";
import { mountPanel } from "../../../practice/static/panel.js";
import { snippetPicker } from "./snippets.js";

/** @typedef {{ findings: Spans[], steps: Spans[], snippets: import("./snippets.js").Snippet[] }} AdviceView */

/** @param {string} title @param {"ul" | "ol"} tag @param {Spans[]} sentences */
const section = (title, tag, sentences) =>
  sentences.length > 0 && [element("strong", {}, title), element(tag, {}, sentences.map((spans) => element("li", {}, sentence(spans))))];

/** @param {AdviceView} view */
const drawAdvice = ({ findings, steps, snippets }) => [
  section("What it points to", "ul", findings),
  section("What to do", "ol", steps),
  snippets.length > 0 && snippetPicker(snippets),
];

/** @param {PanelContext<AdviceView>} context */
const render = (context) => mountPanel(context, "gl-advice", drawAdvice, false);

export default { render };
