// The page about the error: the lines to copy, and the look-up.
import { snippetPicker } from "./snippets.js";

const snippets = document.getElementById("snippets");
snippets.replaceChildren(...snippetPicker(JSON.parse(snippets.textContent)));

const rows = [...document.querySelectorAll("tbody tr")];
document.getElementById("limit").oninput = ({ target }) => {
  const typed = (target.value.match(/allowed\W*(\d+(?:[.,]\d*)?)/i) ?? target.value.match(/(\d+(?:[.,]\d*)?)/))?.[1].replace(",", ".") ?? "";
  const fitting = rows.filter((row) => row.cells[0].textContent.startsWith(typed));
  rows.forEach((row) => (row.hidden = !fitting.includes(row)));
  const unknown = "No known machine has that limit by default. An app, or you, may have set another ratio.";
  document.getElementById("found").textContent = fitting.length ? "" : unknown;
};
