// A new note, or the correction of one. Nothing is stored before Save.
/** @import { EditRequest, Entry, NoteView, Sensitivity } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { cancelButton, say } from "../actions.mjs";
import { ask } from "../api.mjs";
import { field, form, intro, notice, select, toggle } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { Draft } from "../drafts.mjs";
import { t } from "../labels/index.mjs";
import { go } from "../route.mjs";
import { CLASSES, tagsIn } from "./labelling.mjs";

/**
 * @param {string} memory
 * @param {string} id
 * @returns {Promise<NoteView>} Of the version that is current now.
 */
async function latest(memory, id) {
  const view = await ask(memory, "note", { id });
  return view.versions[0].uid === view.record.uid ? view : ask(memory, "note", { id: view.versions[0].uid });
}

/**
 * A correction's goes by the first version, so that it outlasts someone else's correction.
 * @param {string} memory
 * @param {NoteView | undefined} view
 * @returns {Draft}
 */
export function draftOf(memory, view) {
  return new Draft(`note ${memory} ${view?.versions.at(-1)?.uid}`, view?.record.source.sourceHash);
}

/**
 * The question that the note would leave open, which the owner can drop.
 * @param {string} memory
 * @param {Draft} draft
 * @param {HTMLTextAreaElement} text
 * @param {NoteView | undefined} old
 * @returns {Promise<{ element: HTMLElement, settled: () => Promise<string> }>} `settled` gives it, or nothing if it is dropped.
 */
async function questionOf(memory, draft, text, old) {
  const marked = old ? await ask(memory, "question", { text: old.text }) : null;
  const isAnswer = old?.record.tags.includes("choice-answer");
  const element = h("div");
  let shown = "";
  const settled = async () => {
    const typed = text.value;
    const own = old?.question !== marked && old?.question;
    const question = own || (!isAnswer && (await ask(memory, "question", { text: typed }))) || "";
    // "Open: Monday to Friday" asks nothing.
    const isMeant = question === old?.question || (question !== marked && /[?？]$/.test(question));
    if (question !== shown && typed === text.value) {
      const box = toggle(t.askQuestion, { checked: isMeant }, question);
      draft.keep("asks", /** @type {HTMLInputElement} */ (box.firstChild));
      fill(element, question && box);
      shown = question;
    }
    return (draft.get("asks") ?? isMeant) ? question : "";
  };
  // A failure shows when the form is sent.
  const update = () => settled().catch(() => {});
  text.addEventListener("input", update);
  // Only after the screen is built, so that typing does not make it differ from itself.
  setTimeout(update);
  return { element, settled };
}

/**
 * @param {string} memory
 * @param {NoteView} old
 * @param {Draft} draft
 * @param {string} question
 * @returns {Promise<{ uid: string, undo?: () => Promise<unknown> }>}
 */
async function correct(memory, { record, text, ownTitle, question: asked }, draft, question) {
  const [typedTags, pin] = [draft.get("tags"), draft.get("pin")];
  const tags = typedTags === undefined ? record.tags : tagsIn(typedTags);
  const addTags = tags.filter((tag) => !record.tags.includes(tag));
  const removeTags = record.tags.filter((tag) => !tags.includes(tag));
  const hasNewWords = draft.get("text") !== undefined || question !== (asked ?? "");
  const saved = await ask(memory, "edit", {
    id: record.uid,
    revision: record.source.sourceHash,
    text: draft.get("text"),
    title: draft.get("title"),
    openChoice: hasNewWords ? question : undefined,
    pinned: pin === undefined ? pin : pin === "on",
    sensitivity: /** @type {Sensitivity | undefined} */ (draft.get("class")),
    addTags,
    removeTags,
  });
  /** @type {EditRequest} */
  const back = {
    id: saved.uid,
    ...(saved.uid !== record.uid && { text, title: ownTitle, openChoice: asked ?? "" }),
    pinned: record.pinned,
    sensitivity: CLASSES.find((name) => name === record.sensitivity.value),
    addTags: removeTags,
    removeTags: addTags,
  };
  const undo = async () => go({ memory, screen: "note", id: (await ask(memory, "edit", back)).uid }, "replace");
  return { uid: saved.uid, undo: saved.status === "saved" ? undo : undefined };
}

/**
 * @param {Route} route
 * @param {Entry} entry
 * @returns {Promise<HTMLElement>}
 */
export async function compose({ memory, id }, entry) {
  const view = id ? await latest(memory, id) : undefined;
  const old = view?.record;
  const draft = draftOf(memory, view);
  const area = h("textarea", { rows: 10, required: true, placeholder: t.textHint, "data-focus": true }, view?.text);
  const text = draft.keep("text", area);
  const title = draft.keep("title", h("input", { value: view?.ownTitle, placeholder: t.titleHint }));
  const tags = draft.keep("tags", h("input", { value: old?.tags.join(", "), placeholder: t.tagsHint }));
  const level = old?.sensitivity.value ?? "internal";
  const classes = [...new Set([...CLASSES, level])];
  const audience = draft.keep(
    "class",
    select(
      classes.map((name) => [name, t.audiences[name] ?? name]),
      level,
    ),
  );
  const [pin, global] = [toggle(t.pin, { checked: old?.pinned }, t.pinHint), toggle(t.global, {}, t.globalHint)];
  draft.keep("pin", /** @type {HTMLInputElement} */ (pin.firstChild));
  draft.keep("global", /** @type {HTMLInputElement} */ (global.firstChild));
  const question = await questionOf(memory, draft, text, view);

  /** @type {(openChoice: string) => ReturnType<typeof correct>} */
  const remember = async (openChoice) => {
    const { uid, status } = await ask(memory, "remember", {
      summary: text.value,
      title: title.value,
      openChoice,
      tags: tagsIn(tags.value),
      sensitivity: /** @type {Sensitivity} */ (audience.value),
      pinned: draft.get("pin") ? true : undefined,
      global: Boolean(draft.get("global")),
    });
    return { uid, undo: status === "saved" ? () => ask(memory, "forget", { id: uid }) : undefined };
  };
  const leave = (/** @type {string | undefined} */ shown) =>
    go(shown ? { memory, screen: "note", id: shown } : { memory }, "replace");
  const save = async () => {
    const asked = await question.settled();
    const { uid, undo } = await (view ? correct(memory, view, draft, asked) : remember(asked));
    draft.drop();
    leave(uid);
    say({ text: undo ? t.saved : t.nothingNew, undo });
  };
  return form(
    { class: "stack", "data-revision": old?.source.sourceHash },
    save,
    old ? intro(t.correctNote, t.correctHint) : intro(t.newNote),
    view && draft.isOutdated && notice("warn", h("strong", {}, t.changedSince), h("p", { class: "raw" }, view.text)),
    field(t.text, text),
    question.element,
    field(t.title, title),
    h("div", { class: "pair" }, field(t.tags, tags), field(t.audience, audience)),
    pin,
    !old && entry.kind === "folder" && global,
    h(
      "div",
      { class: "actions" },
      h("button", { class: "solid" }, t.save),
      cancelButton(draft, () => leave(old?.uid)),
    ),
  );
}
