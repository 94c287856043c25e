// Opening a record from a file or a paste, choosing among its games, and returning to earlier work.

/** @import {StudyData} from "../common/types.js" */
import { button, h, iconButton } from "../common/dom.js";
import { openDialog } from "../common/page.js";
import { counted } from "../common/words.js";
import { field, NOTATION } from "./forms.js";
import { explain } from "./notices.js";
import { call, read, Refusal } from "./server.js";

/** @typedef {{study: StudyData, moves: string[], notes: string[]}} Opened */
/** @typedef {(query: {number?: number, search?: string}) => Promise<any>} Ask */
/**
 * @typedef {object} Recent
 * @property {string} id
 * @property {number} saved
 * @property {{title: string, rules: string, turns: number, address: Record<string, string>}} summary
 */
/**
 * @typedef {object} Opener
 * @property {(opened: Opened) => void} open
 * @property {(recent: Recent) => void} resume
 * @property {number} largest The most bytes that the server reads.
 */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @returns {Promise<Recent[]>} */
export async function recentStudies() {
  return (await call("recent")).filter((/** @type {Recent} */ each) => each.summary.title);
}

/**
 * Opens the only game in a file, or lets the person choose one.
 * @param {Blob} file @param {Opener} opener @param {string} game A spec for what the file leaves open.
 */
export async function openFile(file, opener, game = "") {
  if (file.size > opener.largest)
    throw new Refusal(`it is larger than the limit of ${opener.largest >> 20} MiB`);
  /** @type {Ask} */
  const ask = ({ number, search = "" }) =>
    read(file, { game, search, ...(number ? { number: String(number) } : {}) });
  const answer = await ask({});
  if (answer.games) chooseGame(answer, ask, opener);
  else opener.open(answer);
}

/** @param {Opener} opener */
export function showOpenDialog(opener) {
  const problem = h("p", { class: "problem", role: "alert" });
  const fail = (/** @type {unknown} */ error) => (problem.textContent = explain(error));
  const text = h("textarea", {
    rows: 5,
    autofocus: true,
    placeholder: "e5 c4,g4 d6,f3",
    ...NOTATION,
  });
  const rules = h("input", { placeholder: "catchup:size=6", ...NOTATION });
  const open = (/** @type {Blob} */ file) =>
    openFile(file, opener, rules.value).then(() => dialog.close(), fail);
  const picker = h("input", { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files?.[0]) await open(picker.files[0]);
    picker.value = "";
  };
  const recent = h("div", { class: "recent" });
  const dialog = openDialog(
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
    recent,
  );

  /** @param {Recent} study */
  function row(study) {
    const { title, rules, turns } = study.summary;
    const facts = `${rules} · ${counted(turns, "turn")} · ${WHEN.format(1000 * study.saved)}`;
    const resume = () => {
      dialog.close();
      opener.resume(study);
    };
    const remove = () =>
      confirm(`Delete the study ${title} for good?`) &&
      call("delete", { id: study.id }).then(list).catch(fail);
    return h(
      "li",
      {},
      button([h("b", {}, title), h("small", {}, facts)], resume),
      iconButton("close", `Delete ${title}`, remove),
    );
  }

  async function list() {
    const rows = (await recentStudies()).map(row);
    const parts = [
      h("h3", { class: "label" }, "Your studies"),
      h("ul", { class: "choices" }, rows),
    ];
    recent.replaceChildren(...(rows.length ? parts : []));
  }
  list().catch(fail);
}

/** @param {any} first The first answer of `ask`. @param {Ask} ask @param {Opener} opener */
export function chooseGame(first, ask, opener) {
  const problem = h("p", { class: "problem", role: "alert" });
  const fail = (/** @type {unknown} */ error) => (problem.textContent = explain(error));
  const [count, list] = [h("small"), h("ul", { class: "choices" })];
  const search = h("input", { type: "search", ...NOTATION });
  search.onchange = () => ask({ search: search.value }).then(show, fail);
  const dialog = openDialog(
    "Choose a game",
    field("Find a player or a game's number", search),
    count,
    problem,
    list,
  );

  /** @param {{games: any[], found: number}} answer */
  function show({ games, found }) {
    const shown = found > games.length ? `; these are the last ${games.length}` : "";
    count.textContent = counted(found, "game") + shown;
    const rows = games.map(({ number, title, facts, opens }) => {
      const names = h("b", {}, `${number}. ${title}`);
      const open = () =>
        ask({ number }).then((opened) => {
          dialog.close();
          opener.open(opened);
        }, fail);
      return h("li", {}, button([names, h("small", {}, facts)], open, { disabled: !opens }));
    });
    list.replaceChildren(...rows);
  }
  show(first);
}
