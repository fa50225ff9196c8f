// Links to a step of an animation. They live in the fragment, which a preheated page never sees on the server.

export const isPage = () => "glPage" in document.documentElement.dataset;
/** @param {string} title */
export const slug = (title) => title.toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "";

/** @param {Element} player @param {string} title @param {number} tab @param {number} step */
export function linkTo(player, title, tab, step) {
  const behind = player.closest(".jp-OutputArea, .gl-output")?.querySelector(".gl-question")?.getAttribute("data-key");
  return `#play=${slug(title)}&tab=${tab + 1}&step=${step + 1}${behind ? `&behind=${behind}` : ""}`;
}

/** Calls `listener` now and at each new link, and returns the function that stops that.
 * @param {(link: URLSearchParams) => unknown} listener */
export function followLinks(listener) {
  const follow = () => isPage() && listener(new URLSearchParams(location.hash.slice(1)));
  addEventListener("hashchange", follow);
  follow();
  return () => removeEventListener("hashchange", follow);
}
