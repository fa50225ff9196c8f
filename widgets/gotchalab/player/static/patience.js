// anywidget gives a widget two seconds to load, and after that drops every message from Python.
// A busy machine can stall for longer, and there is no setting, so this stretches that one limit.
if (!("stretched" in AbortSignal.timeout)) {
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  const stretched = (/** @type {number} */ ms) => timeout(ms === 2000 ? 120_000 : ms);
  AbortSignal.timeout = Object.assign(stretched, { stretched });
}
