// Short messages that come and go.

import { button, h, iconButton } from "../common/dom.js";
import { capital } from "../common/words.js";
import { Refusal, ServerGone } from "./server.js";

const SHOWN_MS = 8000;
const MS_A_LETTER = 40;
export const notices = h("div", { class: "notices", role: "status" });
let timer = 0;
let holds = () => true;

/**
 * @param {string} text
 * @param {{label: string, act: () => unknown, holds?: () => boolean}} [action] With `holds`, the
 *   notice goes as soon as its action would no longer do what it says.
 */
export function notify(text, action) {
  const act = () => {
    dismiss();
    action?.act();
  };
  const parts = [h("span", {}, text), action && button(action.label, act, { class: "small" })];
  notices.replaceChildren(h("div", {}, parts, iconButton("close", "Dismiss", dismiss)));
  holds = action?.holds ?? (() => true);
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MS + MS_A_LETTER * text.length);
}

export function dismissIfStale() {
  if (!holds()) dismiss();
}

export function dismiss() {
  notices.replaceChildren();
}

/** The words for an error that a person can act on. Any other is a bug. @param {unknown} error */
export function explain(error) {
  if (error instanceof ServerGone) return "The server has gone.";
  if (error instanceof Refusal) {
    const startsWithCell = /^\S*\d/.test(error.message);
    return startsWithCell ? error.message : capital(error.message);
  }
  reportError(error);
  return "Something went wrong in the page.";
}

/** @param {unknown} error */
export function complain(error) {
  if (!(error instanceof ServerGone)) notify(explain(error)); // That has a banner of its own.
}
