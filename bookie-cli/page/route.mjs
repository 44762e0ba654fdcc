// Where the page is. It is all in the address's fragment, so Back and reloading work.

/** @typedef {"timeline" | "note" | "compose" | "choices" | "dream" | "handoffs" | "preview"} Screen */
/** @typedef {{ memory: string, screen?: Screen, id?: string, query?: string, session?: string, standing?: string }} Route */

/** @returns {Partial<Route>} */
export function current() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * @param {Route} route
 * @returns {string}
 */
export function href(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/**
 * Shows `route`, even if the page is there already.
 * @param {Route} route
 * @param {"push" | "replace"} [how]
 * @returns {void}
 */
export function go(route, how = "push") {
  history[how === "push" && href(route) !== location.hash ? "pushState" : "replaceState"](null, "", href(route));
  refresh();
}

/** @returns {void} */
export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
