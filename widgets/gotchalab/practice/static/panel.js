// A card that is drawn anew from its `_view` trait, and keeps the keyboard's place when it is.
import { card, element, flattened, problemNote, watch } from "../../player/static/dom.js";
import { isPage } from "../../player/static/links.js";

const NO_REPLY = "No reply from Python yet. If another cell is running, wait for it; otherwise run this notebook's cells again, from the top.";
const NO_REPLY_ON_A_PAGE = "No reply from the server yet. If none comes, check your connection and reload the page.";

/** Returns the function that stops it.
 * @template View @param {PanelContext<View>} context @param {string} className @param {(view: View, ask: Ask) => Child} draw */
export function mountPanel({ model, el }, className, draw, followsProgress = true) {
  const node = card(`gl-panel-card ${className}`);
  const body = element("div", { class: "gl-body", "aria-live": "polite" });
  const problem = problemNote(model);
  const offline = element("p", { class: "gl-note gl-danger", role: "alert" });
  let waiting = 0;
  // The reply may be slow or never come: the kernel can be busy, or restarted since this cell ran.
  /** @type {Ask} */
  const ask = (action, value) => {
    model.send({ action, value });
    clearTimeout(waiting);
    waiting = setTimeout(() => offline.replaceChildren(isPage() ? NO_REPLY_ON_A_PAGE : NO_REPLY), 4000);
  };
  const heard = () => {
    clearTimeout(waiting);
    offline.textContent = "";
  };
  const redraw = () => {
    const view = model.get("_view");
    const focused = body.contains(document.activeElement) ? document.activeElement?.getAttribute("data-keep") ?? "" : null;
    const warning = view.warning && element("p", { class: "gl-note gl-danger" }, view.warning);
    body.replaceChildren(...flattened([draw(view, ask), warning]));
    if (focused !== null) /** @type {HTMLElement} */ (body.querySelector(`[data-keep="${focused}"]`) ?? node).focus({ preventScroll: true });
  };
  node.append(body, problem.node, offline);
  el.append(node);
  redraw();
  model.on("msg:custom", heard);
  const stopRedrawing = watch(model, "_view", redraw);
  // Another tab may have changed the progress meanwhile. A page has none.
  const seen = new IntersectionObserver(([entry]) => entry.isIntersecting && model.send({ action: "look" }));
  if (followsProgress && !isPage()) seen.observe(node);
  return () => {
    seen.disconnect();
    heard();
    model.off("msg:custom", heard);
    stopRedrawing();
    problem.stop();
  };
}

/** @param {string} kind @param {Child[]} words */
export function heading(kind, ...words) {
  return element("p", { class: "gl-title" }, element("span", { class: "gl-kind" }, kind), element("strong", {}, ...words));
}

/** @param {string} source */
export function listing(source, numbered = false) {
  const lines = source.split("\n").map((line) => element("span", {}, `${line}\n`));
  return element("pre", { class: numbered ? "gl-numbered" : "", tabindex: 0 }, lines);
}
