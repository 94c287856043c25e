// A new board: its game, rules and position.

/** @import {Editor, SetUp, SetUpChanges, StudyData} from "../common/types.js" */
/** @import {App} from "./app.js" */
import { GAMES } from "../games/index.js";
import { button, h, patch, segmented } from "../common/dom.js";
import { closeDialog, openDialog } from "../common/page.js";
import { capital, optionsOf } from "../common/words.js";
import { field, menu, NOTATION } from "./forms.js";
import { explain } from "./notices.js";
import { call } from "./server.js";

/**
 * @typedef {object} Option
 * @property {string} name
 * @property {string} help
 * @property {string} default
 * @property {string[] | null} choices
 */
/**
 * @typedef {object} Form What has been entered for one game. It stays while another is chosen.
 * @property {Record<string, string>} options
 * @property {string} position
 * @property {Editor} editor
 */

/** @param {App} app @param {Record<string, Option[]>} games */
export function showSetupDialog(app, games) {
  const board = app.viewer.state;
  let game = board.rules.name;
  /** The last set-up that was valid. @type {SetUp & {study?: StudyData}} */
  let shown = { rules: board.rules, view: board.view };
  let isValid = false;
  let checking = Promise.resolve();
  /** @type {Record<string, Form>} */
  const forms = {};
  for (const name in games) {
    const editor = new GAMES[name].Editor({ change: (edit) => change(edit, true) });
    forms[name] = { options: {}, position: "", editor };
  }
  forms[game].options = optionsOf(board.rules.spec);

  const [choice, preview] = [h("div"), h("div", { class: "editor" })];
  const fields = h("div", { class: "row" });
  const problem = h("p", { class: "problem", role: "alert" });
  const position = h("input", {
    placeholder: "The start",
    onchange: ({ target: { value } }) => change(() => ({ position: value })),
    ...NOTATION,
  });

  /**
   * Changes come one after another, each to the last one's result. A click on the board that the
   * rules refuse changes nothing. Text that they refuse stays in its field, to be corrected.
   * @param {(now: SetUp) => SetUpChanges} edit
   */
  function change(edit, isClick = false) {
    checking = checking.then(async () => {
      const changes = edit(shown);
      const before = forms[game];
      const form = { ...before, ...changes, options: { ...before.options, ...changes.options } };
      const values = Object.entries(form.options).filter(([, value]) => value);
      const spec = `${game}:${values.map((pair) => pair.join("=")).join()}`;
      try {
        shown = await call("setup", { game: spec, position: form.position });
        [isValid, problem.textContent] = [true, ""];
        patch(preview, [h("div", { "data-key": game }, form.editor.render(shown))]);
      } catch (error) {
        problem.textContent = explain(error);
        if (isClick) return;
        isValid = false;
      }
      forms[game] = form;
      showFields(changes);
    });
  }

  /** @param {Option} option */
  function optionField({ name, help, choices, default: usual }) {
    const value = forms[game].options[name] || usual;
    const set = (/** @type {string} */ text) =>
      change((now) => forms[game].editor.withOption(now, name, text));
    if (choices) {
      const named = choices.map((each) => [each, each]);
      return menu(capital(name), named, value, set, help);
    }
    const size = Math.max(usual.length + 3, 5);
    const onchange = (/** @type {any} */ event) => set(event.target.value);
    return field(capital(name), h("input", { value, size, onchange, ...NOTATION }), help);
  }

  /** Only what has changed is written, since a person may be typing elsewhere. @param {SetUpChanges} changes */
  function showFields(changes) {
    if (changes.position !== undefined) position.value = changes.position;
    if (fields.dataset.game === game) {
      const inputs = fields.querySelectorAll("input, select");
      games[game].forEach(({ name, default: usual }, index) => {
        const value = changes.options?.[name];
        if (value !== undefined) Reflect.set(inputs[index], "value", value || usual);
      });
      return;
    }
    fields.dataset.game = game;
    position.value = forms[game].position;
    /** @type {[string, string][]} */
    const names = Object.keys(games).map((name) => [name, capital(name)]);
    patch(choice, [segmented("Game", names, game, (name) => changeGame(name, () => ({})))]);
    const meanings = games[game].map(({ name, help }) =>
      h("li", {}, h("b", {}, `${capital(name)}: `), help),
    );
    const help = h(
      "details",
      {},
      h("summary", {}, "What the rules mean"),
      h("ul", { class: "legend" }, meanings),
    );
    fields.replaceChildren(...games[game].map(optionField), help);
  }

  /** @param {string} name @param {(editor: Editor) => SetUpChanges} edit */
  function changeGame(name, edit) {
    change(() => edit(forms[(game = name)].editor));
  }

  async function create() {
    await checking;
    if (!isValid || !shown.study || !dialog.open) return;
    closeDialog();
    app.create(shown.study);
  }

  const dialog = openDialog(
    "New board",
    choice,
    fields,
    preview,
    field("Position", position),
    h(
      "div",
      { class: "row foot" },
      problem,
      button("Create", create, { class: "primary" }),
      button("From the board", () => changeGame(board.rules.name, (e) => e.fromBoard(board))),
      button("Clear", () => change(() => forms[game].editor.cleared())),
    ),
  );
  change(() => ({}));
}
