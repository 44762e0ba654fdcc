// Where the page is. It is all in the address's fragment, so Back and reloading work.

/** @typedef {"timeline" | "note" | "compose" | "subject" | "choices" | "review" | "memory" | "journal" | "activity" | "dream" | "handoffs" | "preview" | "overview"} Screen */
/** @typedef {{ memory: string, screen?: Screen, id?: string, query?: string, session?: string, standing?: string, scope?: string }} Route */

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
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * In a memory, two sources can have one path. In a vault, two files can have one UID.
 * @param {{ uid: string, scope?: string | null, source: { path: string } }} record
 * @returns {string}
 */
export function idOf({ uid, scope, source }) {
  return scope ? uid : source.path;
}

/**
 * Where the reader was on this page of the history: how far down, and how many times they asked for more.
 * @param {{ top?: number, pages?: number }} [change]
 * @returns {{ top: number, pages: number }}
 */
export function place(change) {
  if (change) history.replaceState({ ...history.state, ...change }, "");
  return { top: 0, pages: 1, ...history.state };
}
