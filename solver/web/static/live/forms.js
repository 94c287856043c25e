// Labelled fields.

/** @import {Child} from "../common/dom.js" */
import { h } from "../common/dom.js";

export const LEVELS = [..."12345678"].map((level) => [level, `Level ${level}`]);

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
