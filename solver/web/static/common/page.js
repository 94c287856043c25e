// What surrounds the viewer on both pages: the heading, and dialogs.

/** @import {Child} from "./dom.js" */
/** @import {State} from "./viewer.js" */
import { GAMES } from "../games/index.js";
import { h, iconButton } from "./dom.js";
import { capital } from "./words.js";

/** @param {State} state */
export function heading({ study, rules }, untitled = "") {
  const facts = [study.result, study.name && study.players, rules.title, study.data.date].filter(
    Boolean,
  );
  return [h("h1", { title: study.title }, study.title || untitled), h("p", {}, facts.join(" · "))];
}

let latestRequest = 0;

/**
 * Notes that a person has asked for something that opens or closes a dialog once the server answers.
 * Returns a test of whether they still want it. They do not after another such request, or once
 * any dialog has opened or closed, which Back and Forward count as.
 */
export function beginRequest() {
  const number = ++latestRequest;
  const dialog = document.querySelector("dialog[open]");
  // Escape closes a dialog without `closeDialog`, and its event comes only with the next frame.
  return () => number === latestRequest && dialog === document.querySelector("dialog[open]");
}

/** Closes the dialog, and cancels any that is waiting for the server. */
export function closeDialog() {
  latestRequest += 1;
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
}

/** Opens a dialog in place of any other. @param {string} title @param {...Child} body */
export function openDialog(title, ...body) {
  closeDialog();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), iconButton("close", "Close", closeDialog)),
    body,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const KEYS = [
  ["← →", "Previous and next turn"],
  ["Home End", "Start and end of the line"],
  ["↑ ↓", "Step through a replay or a line"],
  ["R", "Run the replay"],
  ["M", "In a review, the next mistake"],
  ["O", "In Catchup, the next overlay"],
  ["V", "In a review, the next line"],
  ["Esc", "Leave a line"],
];

/** @param {State} state @param {string[][]} moreKeys */
export function openHelp({ rules }, moreKeys = []) {
  const keys = [...KEYS, ...moreKeys].flatMap(([names, meaning]) => [
    h(
      "dt",
      {},
      names.split(" ").map((name) => h("kbd", {}, name)),
    ),
    h("dd", {}, meaning),
  ]);
  const marks = GAMES[rules.name].legend.map((line) => h("li", {}, line));
  openDialog(
    `How to play ${capital(rules.name)}`,
    ...GAMES[rules.name].howToPlay(rules),
    h("h3", {}, "Marks on the board"),
    h("ul", { class: "legend" }, marks),
    h("dl", { class: "keys" }, keys),
  );
}
