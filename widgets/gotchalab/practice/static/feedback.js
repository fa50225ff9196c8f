// An exercise's check: the verdict, then hints one at a time, then the solution.
import { button, element, sentence } from "../../player/static/dom.js";
import { heading, listing, mountPanel } from "./panel.js";

function verdict({ tone, headline, facts, advice }) {
  const rows = facts.flatMap(([label, spans]) => [element("dt", {}, label), element("dd", {}, sentence(spans))]);
  return element(
    "div",
    { class: `gl-note gl-${tone}` },
    element("p", {}, element("strong", {}, sentence(headline))),
    rows.length && element("dl", {}, rows),
    advice && element("p", {}, sentence(advice)),
  );
}

function help(view, ask) {
  const next = view.hints.length + 1;
  const keep = { "data-keep": "help" };
  const buttons = [
    next <= view.hintCount && button(`Hint ${next} of ${view.hintCount}`, () => ask("hint"), keep),
    view.solutionOffered && !view.solution && button("Show the model solution", () => ask("solution"), keep),
  ];
  return [
    view.hints.length && element("ol", {}, view.hints.map((spans) => element("li", {}, sentence(spans)))),
    buttons.some(Boolean) && element("div", { class: "gl-actions" }, buttons),
    view.solution && listing(view.solution),
  ];
}

function savedCode({ solvedCode, solvedEarlier, earlierCode, otherCode }) {
  const folded = (title, source, open = false) => source && element("details", { open }, element("summary", {}, title), listing(source));
  return [
    folded("Your code that passed", solvedCode, solvedEarlier),
    folded("Your newest attempt", earlierCode),
    ...otherCode.map((source) => folded("Other code that you saved", source)),
  ];
}

function draw(view, ask) {
  const reset = view.wasReset && element("p", {}, "Progress was reset since this check. Run the cell again to save it.");
  return [heading("Check", view.title, view.solvedEarlier && " (you solved this earlier)"), verdict(view), reset, savedCode(view), help(view, ask)];
}

export default { render: (context) => mountPanel(context, "gl-feedback", draw) };
