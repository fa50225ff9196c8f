// What a decoded error points to, what to do, and the lines to paste in each place.
import { element, sentence } from "../../../player/static/dom.js";
import { mountPanel } from "../../../practice/static/panel.js";
import { snippetPicker } from "./snippets.js";

const section = (title, tag, sentences) =>
  sentences.length > 0 && [element("strong", {}, title), element(tag, {}, sentences.map((spans) => element("li", {}, sentence(spans))))];

const drawAdvice = ({ findings, steps, snippets }) => [
  section("What it points to", "ul", findings),
  section("What to do", "ol", steps),
  snippets.length > 0 && snippetPicker(snippets),
];

export default { render: (context) => mountPanel(context, "gl-advice", drawAdvice, false) };
