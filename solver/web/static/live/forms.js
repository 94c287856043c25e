// Labelled fields, and downloads.

/** @import {Child} from "../common/dom.js" */
import { h } from "../common/dom.js";

const DOWNLOAD_MS = 60_000; // How long a browser may take to fetch a file from the page.

export const LEVELS = Array.from({ length: 29 }, (_, quarters) => 1 + quarters / 4).map((level) => [
  String(level),
  `Level ${level}`,
]);

/** Attributes for a field whose text is notation, which a browser must not correct. */
export const NOTATION = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

/** @param {string} label @param {Child} control */
export function field(label, control, title = "") {
  return h("label", { class: "field", title }, h("small", {}, label), control);
}

/**
 * @param {string} label
 * @param {string[][]} choices Each a value and its text.
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function menu(label, choices, chosen, choose, title = "") {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const select = h(
    "select",
    { "aria-label": label, onchange: (event) => choose(event.target.value) },
    options,
  );
  return field(label, select, title);
}

/**
 * A field that searches as a person types. The answer to an earlier text is dropped.
 * @template T
 * @param {string} label
 * @param {(text: string) => Promise<T>} ask
 * @param {(answer: T, text: string) => void} show
 * @param {(error: unknown) => void} fail
 */
export function searchField(label, ask, show, fail, value = "") {
  let latest = 0;
  function refresh() {
    const [text, number] = [input.value.trim(), ++latest];
    return ask(text).then((answer) => number === latest && show(answer, text), fail);
  }
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "search", value, oninput: refresh, ...NOTATION });
  return { field: field(label, input), refresh };
}

/** Gives the person a file. @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
