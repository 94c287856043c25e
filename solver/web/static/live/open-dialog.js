// Opening a record from a file or a paste, and choosing among its games.

/** @import {App} from "./app.js" */
import { GAMES } from "../games/index.js";
import { button, h, patch } from "../common/dom.js";
import { beginRequest, closeDialog, openDialog } from "../common/page.js";
import { counted } from "../common/words.js";
import { field, NOTATION, searchField } from "./forms.js";
import { explain } from "./notices.js";
import { call, read, Refusal } from "./server.js";
import { studyList } from "./study-list.js";

/** @typedef {{file: string, games: any[], found: number}} GameList */

/** The search stays for the next game from the same file. */
let lastSearch = { file: "", text: "" };

/**
 * Opens the only game in a file, or lets the person choose one.
 * @param {Blob} file @param {App} app @param {string} game A spec for what the file leaves open.
 */
export async function openFile(file, app, game = "") {
  if (file.size > app.largest)
    throw new Refusal(`it is larger than the limit of ${app.largest >> 20} MiB`);
  const isWanted = beginRequest();
  const answer = await read(file, { game });
  if (!isWanted()) return;
  if (answer.games) return chooseGame(answer, app);
  closeDialog();
  app.open(answer);
}

/** @param {App} app */
export function showOpenDialog(app) {
  const problem = h("p", { class: "problem", role: "alert" });
  const fail = (/** @type {unknown} */ error) => (problem.textContent = explain(error));
  const { examples } = GAMES[app.viewer.state.rules.name];
  const text = h("textarea", {
    rows: 3,
    autofocus: true,
    placeholder: examples.moves,
    ...NOTATION,
  });
  const rules = h("input", { placeholder: examples.rules, ...NOTATION });
  const open = (/** @type {Blob} */ file) => openFile(file, app, rules.value).catch(fail);
  const picker = h("input", { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files?.[0]) await open(picker.files[0]);
    picker.value = "";
  };
  openDialog(
    "Open",
    field("Paste a record, moves or a position", text),
    h(
      "details",
      {},
      h("summary", {}, "Rules"),
      field("The rules, if the record does not state them", rules),
    ),
    problem,
    h(
      "div",
      { class: "row" },
      button("Open the text", () => open(new Blob([text.value])), { class: "primary" }),
      button("Choose a file…", () => picker.click()),
      picker,
    ),
    studyList(app, fail),
  );
}

/** Returns to the games of the file that was last opened. @param {App} app */
export async function chooseAgain(app) {
  const search = lastSearch.file === app.file ? lastSearch.text : "";
  const isWanted = beginRequest();
  const games = await call("choose", { file: app.file, search });
  if (isWanted()) chooseGame(games, app, search);
}

/** @param {GameList} first @param {App} app @param {string} searched What `first` was found by. */
export function chooseGame(first, app, searched = "") {
  const { file } = first;
  const problem = h("p", { class: "problem", role: "alert" });
  const fail = (/** @type {unknown} */ error) => (problem.textContent = explain(error));
  const [count, list] = [h("small", { role: "status" }), h("ul", { class: "choices" })];
  const search = searchField(
    "Find a player, an event or a game's number",
    (text) => {
      lastSearch = { file, text };
      return call("choose", { file, search: text });
    },
    show,
    fail,
    searched,
  );
  openDialog("Choose a game", search.field, count, problem, list);
  app.file = file;
  lastSearch = { file, text: searched };
  app.viewer.run(() => app.viewer.render());

  /** @param {number} number */
  async function open(number) {
    const isWanted = beginRequest();
    const opened = await call("choose", { file, number });
    if (!isWanted()) return;
    closeDialog();
    app.open(opened);
  }

  /** @param {GameList} answer */
  function show({ games, found }) {
    const shown = found > games.length ? `; these are the last ${games.length}` : "";
    count.textContent = counted(found, "game") + shown;
    const rows = games.map(({ number, title, facts, opens }) => {
      const label = [h("b", {}, `${number}. ${title}`), h("small", {}, facts)];
      const choice = button(label, () => open(number).catch(fail), { disabled: !opens });
      return h("li", { "data-key": number }, choice);
    });
    patch(list, rows);
  }
  show(first);
}
