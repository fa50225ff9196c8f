// The lines to paste, for each place where they can go.
import { button, element, sentence } from "../../../player/static/dom.js";
import { listing } from "../../../practice/static/panel.js";

/** @typedef {[place: string, how: Spans, lines: string]} Snippet */

/** @param {Snippet[]} snippets */
export function snippetPicker(snippets) {
  const how = element("p");
  const lines = element("div");
  const places = element("select", { onchange: show }, snippets.map(([place]) => element("option", {}, place)));
  const copy = button("Copy", () => {
    // The clipboard API is missing on pages served over plain HTTP, as in a workshop.
    getSelection()?.selectAllChildren(lines);
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });

  function show() {
    const [, words, text] = snippets[places.selectedIndex];
    how.replaceChildren(...sentence(words));
    lines.replaceChildren(listing(text));
    copy.textContent = "Copy";
  }

  show();
  return [element("div", { class: "gl-actions" }, element("label", {}, "Where to put it ", places), copy), how, lines];
}
