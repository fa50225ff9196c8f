// Gives each module an address in the browser's memory, so that plain imports work with no server.

/**
 * Returns the last module's address. A number in a module stands for the address of an earlier one.
 * @param {(string | number)[][]} modules
 */
export function link(modules) {
  // Widgets share the modules that they have in common.
  const shared = /** @type {{ gotchalabModules?: Map<string, string> }} */ (globalThis);
  shared.gotchalabModules ??= new Map();
  /** @type {string[]} */
  const addresses = [];
  for (const pieces of modules) {
    const source = pieces.map((piece) => (typeof piece === "number" ? addresses[piece] : piece)).join("");
    const address = shared.gotchalabModules.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    shared.gotchalabModules.set(source, address);
    addresses.push(address);
  }
  return addresses[addresses.length - 1];
}
