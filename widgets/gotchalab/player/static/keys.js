// Keys typed in a widget stay in it. JupyterLab would take them as shortcuts, and `dd` deletes a cell.

const MARK = "data-lm-suppress-shortcuts";

/** @param {HTMLElement} root */
export function keepKeys(root) {
  if (root.hasAttribute(MARK)) return;
  root.setAttribute(MARK, "true");
  root.tabIndex = -1; // or a click on its text would focus the cell
  root.addEventListener("keydown", (event) => event.stopPropagation());

  // A control that is removed or disabled drops the focus, so catch it.
  /** @type {Element} */
  let last = root;
  root.addEventListener("focusin", () => {
    last = document.activeElement ?? root;
  });
  const catchFocus = () => {
    if (last.isConnected && !last.matches(":disabled")) return;
    const focused = document.activeElement;
    const isDropped = focused === last || focused?.contains(root);
    last = root;
    if (isDropped) root.focus({ preventScroll: true });
  };
  new MutationObserver(catchFocus).observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}

// Stock ipywidgets run none of our code, so the stacks that hold them are found when they are first touched.
for (const type of ["pointerdown", "focusin"]) {
  const keepStacks = (/** @type {Event} */ event) => {
    for (const node of event.composedPath()) if (node instanceof HTMLElement && node.matches(".gl-stack")) keepKeys(node);
  };
  addEventListener(type, keepStacks, { capture: true });
}
