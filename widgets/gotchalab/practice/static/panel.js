// A card that is drawn anew from its `_view` trait, and keeps the keyboard's place when it is.
import { card, element, problemNote, watch } from "../../player/static/dom.js";
import { isPage } from "../../player/static/links.js";

// `draw(view, ask)` returns the children; `ask(action, value)` sends a request to Python.
export function mountPanel({ model, el }, className, draw, followsProgress = true) {
  const node = card(`gl-panel-card ${className}`, { tabindex: -1 });
  const body = element("div", { class: "gl-body", "aria-live": "polite" });
  const problem = problemNote(model);
  const offline = element("p", { class: "gl-note gl-danger", role: "alert" });
  let waiting;
  // The reply may be slow or never come: the kernel can be busy, or restarted since this cell ran.
  const ask = (action, value) => {
    model.send({ action, value });
    clearTimeout(waiting);
    const words = "No reply from Python yet. If another cell is running, wait for it; otherwise run this notebook's cells again, from the top.";
    waiting = setTimeout(() => (offline.textContent = words), 4000);
  };
  const heard = () => {
    clearTimeout(waiting);
    offline.textContent = "";
  };
  const redraw = () => {
    const view = model.get("_view");
    const focused = body.contains(document.activeElement) ? document.activeElement.dataset.keep ?? "" : null;
    const warning = view.warning && element("p", { class: "gl-note gl-danger" }, view.warning);
    body.replaceChildren(...[draw(view, ask), warning].flat(2).filter(Boolean));
    if (focused !== null) (body.querySelector(`[data-keep="${focused}"]`) ?? node).focus({ preventScroll: true });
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

export function heading(kind, ...words) {
  return element("p", { class: "gl-title" }, element("span", { class: "gl-kind" }, kind), element("strong", {}, ...words));
}

export function listing(source, numbered = false) {
  const lines = source.split("\n").map((line) => element("span", {}, `${line}\n`));
  return element("pre", { class: numbered ? "gl-numbered" : "", tabindex: 0 }, lines);
}
