// Tells whether the open study is saved, and what to do if it is not.

/** @import {App} from "./app.js" */
import { button, h, patch } from "../common/dom.js";
import { download } from "./forms.js";
import { connection } from "./server.js";

const WORDS = {
  unchanged: ["", "It is not among your studies until you change, review or keep it."],
  saving: ["Saving…", "It is being saved."],
  saved: ["Saved", "It is saved, and so is each change. Find it again under Open."],
  failed: ["Not saved", "Your last changes are not saved."],
  deleted: ["Deleted", "It was deleted from your studies. Change or keep it to store it again."],
  passing: ["Not stored", "It lasts only until the board ends, so download it."],
};

export const saveStatus = {
  /** A word for the page's header. */
  label: h("span", { class: "saved" }),
  /** A sentence for the Save dialog. */
  explanation: h("p", { class: "faint kept" }),
  /** Shown when the server has gone, or a save has failed. */
  banner: h("div", { class: "gone", role: "alert" }),
};

/** @param {App} app @param {boolean} keepsWork Whether the server's studies outlast it. */
export function showSaveStatus(app, keepsWork) {
  const { saver, unsaved } = app;
  if (!saver) return;
  const status = saver.status === "saved" && !keepsWork ? "passing" : saver.status;
  const { label, explanation, banner } = saveStatus;
  [label.textContent, explanation.textContent] = WORDS[status];
  label.dataset.status = status;
  if (!connection.isGone && !unsaved.some((each) => each.status === "failed"))
    return patch(banner, []);
  const atRisk = new Set(status === "saved" ? unsaved : [...unsaved, saver]);
  // Only the server writes PGN, but the reader takes a study's own JSON too.
  const rescue = () =>
    download("studies.json", JSON.stringify([...atRisk].map((each) => each.study)));
  const gone = [
    h("b", {}, "The server has gone. "),
    "Run ",
    h("code", {}, "solver board"),
    " again. ",
  ];
  const fate = unsaved.length ? WORDS.failed[1] : "This game is not saved.";
  patch(banner, [
    ...(connection.isGone ? gone : []),
    atRisk.size ? `${fate} ` : "Your work is saved: find it under Open.",
    atRisk.size > 0 && button("Download a copy to open later", rescue, { class: "small" }),
  ]);
}
