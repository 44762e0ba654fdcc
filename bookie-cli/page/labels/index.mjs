import { chinese } from "./chinese.mjs";
import { english } from "./english.mjs";

/** The first of the browser's languages that there are labels for. */
export const language = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag)) ?? "en";

export const t = language.startsWith("zh") ? chinese : english;
