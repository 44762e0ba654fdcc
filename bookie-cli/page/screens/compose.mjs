// A new note, or the correction of one. Nothing is stored before Save.
/** @import { Sensitivity } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { button, field, form, intro, select, toggle } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { go, href } from "../route.mjs";

/** @type {Map<string, HTMLElement>} Unsaved forms, so that a look at another screen loses no typing. */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  const texts = [...drafts.values()].map((draft) => draft.querySelector("textarea"));
  if (texts.some((text) => text && text.value !== text.defaultValue)) event.preventDefault();
});

/**
 * @param {string} memory
 * @param {string} id
 * @returns {void}
 */
export function dropDraft(memory, id) {
  drafts.delete(href({ memory, id }));
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function compose({ memory, id }) {
  const key = href({ memory, id });
  const kept = drafts.get(key);
  if (kept) return kept;

  const view = id ? await ask(memory, "note", { id }) : undefined;
  const old = view?.record;
  // A correction keeps its note's question open.
  const { summary, openChoice, choiceOptions, choiceRecommendation } = view?.request ?? { summary: "" };
  const text = h("textarea", { rows: 10, required: true, placeholder: t.textHint, "data-focus": true }, summary);
  // A title that was cut from the old text would repeat what is being corrected.
  const firstLine = summary.split("\n")[0].replace(/^#+ /, "").replace(/\s+/g, " ").trim();
  const isOwnTitle =
    old && !(old.title.endsWith("…") ? firstLine.startsWith(old.title.slice(0, -1)) : firstLine === old.title);
  const title = h("input", { value: isOwnTitle ? old.title : "", placeholder: t.titleHint });
  const tags = h("input", { value: old?.tags.join(", "), placeholder: t.tagsHint });
  const oldClass = old?.sensitivity.value ?? "internal";
  const classes = [...new Set(["internal", "local", oldClass])];
  const audience = select(
    classes.map((name) => [name, t.audiences[name] ?? name]),
    oldClass,
  );
  const pin = toggle(t.pin, { checked: old?.pinned }, t.pinHint);

  const leave = (/** @type {string | undefined} */ shown) => {
    drafts.delete(key);
    go(shown ? { memory, screen: "note", id: shown } : { memory }, "replace");
  };
  const save = async () => {
    const saved = await ask(memory, "remember", {
      summary: text.value,
      title: title.value,
      openChoice,
      choiceOptions,
      choiceRecommendation,
      tags: old && tags.value === tags.defaultValue ? old.tags : tags.value.split(/[,，]/),
      sensitivity: /** @type {Sensitivity} */ (audience.value),
      pinned: pin.querySelector("input")?.checked || (old ? false : undefined),
      replaces: id,
    });
    leave(saved.path);
  };
  const draft = form(
    { class: "stack" },
    save,
    old ? intro(t.correctNote, t.correctHint) : intro(t.newNote),
    field(t.text, text),
    field(t.title, title),
    h("div", { class: "pair" }, field(t.tags, tags), field(t.audience, audience)),
    pin,
    h(
      "div",
      { class: "actions" },
      h("button", { class: "solid" }, t.save),
      button(t.cancel, () => leave(id)),
    ),
  );
  drafts.set(key, draft);
  return draft;
}
