// The page about the error: the lines to copy, and the look-up.
import { snippetPicker } from "./snippets.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const snippets = byId("snippets");
snippets.replaceChildren(...snippetPicker(JSON.parse(snippets.textContent)));

const rows = [...document.querySelectorAll("tr")].filter((row) => row.closest("tbody"));
const limit = /** @type {HTMLInputElement} */ (byId("limit"));
limit.oninput = () => {
  const typed = (limit.value.match(/allowed\W*(\d+(?:[.,]\d*)?)/i) ?? limit.value.match(/(\d+(?:[.,]\d*)?)/))?.[1].replace(",", ".") ?? "";
  const fitting = rows.filter((row) => row.cells[0].textContent.startsWith(typed));
  for (const row of rows) row.hidden = !fitting.includes(row);
  const unknown = "No known machine has that limit by default. An app, or you, may have set another ratio.";
  byId("found").textContent = fitting.length ? "" : unknown;
};
