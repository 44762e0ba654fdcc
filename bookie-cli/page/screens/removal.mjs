// Forgetting, restoring and erasing, for notes and lines alike.
/** @import { NoteLink } from "../../page-types.d.ts" */
/** @import { Outcome } from "../actions.mjs" */
import { act } from "../actions.mjs";
import { ask } from "../api.mjs";
import { confirm, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";

/**
 * @param {string} label
 * @param {string[]} files
 * @returns {HTMLElement | false}
 */
function naming(label, files) {
  return (
    files.length > 0 &&
    h(
      "p",
      {},
      label,
      [...new Set(files)].map((file) => h("code", { class: "file" }, file)),
    )
  );
}

/**
 * @param {string} memory
 * @param {string[]} ids
 * @returns {Promise<Outcome>}
 */
export async function forget(memory, ids) {
  const results = [];
  for (const id of ids) results.push({ id, ...(await ask(memory, "forget", { id })) });
  const forgotten = results.filter(({ status }) => status === "forgotten");
  const undo = async () => {
    for (const { id } of forgotten) await ask(memory, "restore", { id });
  };
  return {
    text: [
      t.forgot,
      naming(
        t.alsoIn,
        results.flatMap((it) => it.elsewhere ?? []),
      ),
    ],
    undo,
  };
}

/**
 * @param {string} memory
 * @param {string} id
 * @returns {Promise<Outcome>}
 */
export async function restore(memory, id) {
  await ask(memory, "restore", { id });
  return { text: t.restored, undo: () => ask(memory, "forget", { id }) };
}

/**
 * @param {string} memory
 * @param {string[]} notes
 * @returns {Promise<{ erased: NoteLink[], remaining: NoteLink[] }>}
 */
async function erasureOf(memory, notes) {
  const [erased, remaining] = [new Map(), new Map()];
  for (const id of notes) {
    const erasure = await ask(memory, "erasure", { id });
    for (const note of erasure.erased) erased.set(note.uid, note);
    for (const note of erasure.remaining) remaining.set(note.uid, note);
  }
  return { erased: [...erased.values()], remaining: [...remaining.values()].filter(({ uid }) => !erased.has(uid)) };
}

/**
 * Lists all that would go, and erases it on a yes.
 * @param {string} memory
 * @param {string[]} notes
 * @param {{ id: string, text: string }[]} lines
 * @param {() => void} [done]
 * @returns {Promise<unknown>}
 */
export function erase(memory, notes, lines, done) {
  return act(async () => {
    const plan = await erasureOf(memory, notes);
    const item = (/** @type {NoteLink} */ { title, at }) =>
      h("li", {}, title, " ", h("time", { datetime: at }, when(at)));
    /** @type {(label: string, items: HTMLElement[]) => HTMLElement | false} */
    const list = (label, items) =>
      items.length > 0 && h("div", {}, h("h3", {}, label), h("ul", { class: "listed", "aria-label": label }, items));
    const going = [...plan.erased.map(item), ...lines.map(({ text }) => h("li", {}, text))];
    const body = [list(t.willGo, going), list(t.willStay, plan.remaining.map(item)), h("p", {}, t.eraseText)];
    if (!(await confirm(t.eraseTitle, h("div", { class: "stack" }, body), t.erase))) return;
    if (JSON.stringify(await erasureOf(memory, notes)) !== JSON.stringify(plan)) throw new Error(t.changedMeanwhile);
    const results = [];
    for (const id of [...notes, ...lines.map((line) => line.id)])
      results.push(await ask(memory, "forget", { id, erase: true }));
    done?.();
    const syncNotice = results.find((it) => it.syncNotice)?.syncNotice;
    const quoted = naming(t.stillQuoted, results.at(-1)?.quotedIn ?? []);
    return {
      text: [
        t.erased,
        quoted,
        naming(
          t.alsoIn,
          results.flatMap((it) => it.elsewhere ?? []),
        ),
        syncNotice && h("p", {}, syncNotice),
      ],
    };
  });
}
