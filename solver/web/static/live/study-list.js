// The list of all stored studies, to search, open, delete and export.

/** @import {App} from "./app.js" */
import { button, h, iconButton, patch } from "../common/dom.js";
import { closeDialog } from "../common/page.js";
import { counted } from "../common/words.js";
import { download, searchField } from "./forms.js";
import { call } from "./server.js";

/**
 * @typedef {object} Listed
 * @property {string} id
 * @property {number} saved
 * @property {string} title
 * @property {string} players Given only where the title is a name.
 * @property {string} rules
 * @property {number} turns
 * @property {string} result
 * @property {boolean} in_play
 * @property {boolean} opens
 * @property {{address: Record<string, string>}} summary
 */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const PAGE = 50;

/** @param {App} app @param {(error: unknown) => void} fail */
export function studyList(app, fail) {
  let count = PAGE;
  const results = h("div");
  const search = searchField(
    "Find a study by its name, a player, a comment or its rules",
    (text) => call("studies", { search: text, count }),
    show,
    fail,
  );
  const list = h(
    "div",
    { class: "recent", hidden: true },
    h("h3", {}, "Your studies"),
    search.field,
    results,
  );

  /** @param {{studies: Listed[], found: number}} answer @param {string} text */
  function show({ studies, found }, text) {
    list.hidden = !found && !text;
    const more = () => {
      count *= 2;
      search.refresh();
    };
    const save = () =>
      call("export", { search: text }).then((pgn) => download("studies.pgn", pgn), fail);
    patch(results, [
      h(
        "div",
        { class: "row" },
        h("small", { role: "status" }, found === 1 ? "1 study" : `${found} studies`),
        found > 0 && button(`Export ${text ? "these" : "all"} as PGN`, save, { class: "small" }),
      ),
      h("ul", { class: "choices" }, studies.map(row)),
      found > studies.length && button("Show more", more),
    ]);
  }

  /** @param {Listed} study */
  function row(study) {
    const { id, title, players, rules, turns, result, in_play, opens } = study;
    const state = [opens && counted(turns, "turn"), in_play ? "In play" : result];
    const facts = [players, rules, ...state, WHEN.format(1000 * study.saved)];
    const resume = () => {
      closeDialog();
      app.resume(study);
    };
    const remove = () =>
      confirm(`Delete the study ${title} for good?`) &&
      call("delete", { id })
        .then(() => app.check())
        .then(search.refresh, fail);
    const label = [h("b", {}, title), h("small", {}, facts.filter(Boolean).join(" · "))];
    return h(
      "li",
      { "data-key": id },
      button(label, resume, { disabled: !opens }),
      iconButton("close", `Delete ${title}`, remove),
    );
  }

  search.refresh();
  return list;
}
