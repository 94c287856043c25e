// A new board: its game, rules and position.

/** @import {Rules, StudyData, View} from "../common/types.js" */
/** @import {State} from "../common/viewer.js" */
/** @import {Opener} from "./open-dialog.js" */
import { GAMES } from "../games/index.js";
import { button, h, patch, segmented } from "../common/dom.js";
import { openDialog } from "../common/page.js";
import { capital } from "../common/words.js";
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
/** @typedef {{position?: string, options?: Record<string, string>}} Changes */

/** @param {State} state @param {Record<string, Option[]>} games @param {Opener} opener */
export function showSetupDialog(state, games, opener) {
  let game = state.rules.name;
  const pairs = state.rules.spec.split(":")[1]?.split(",") ?? [];
  const present = Object.fromEntries(pairs.map((pair) => pair.split("=")));
  /** @type {Record<string, string>} */
  let options = { ...present };
  /** @type {{study: StudyData, rules: Rules, view: View} | null} */
  let valid = null;
  let checking = Promise.resolve();
  const [choice, fields, preview] = [
    h("div"),
    h("div", { class: "row" }),
    h("div", { class: "editor" }),
  ];
  const problem = h("p", { class: "problem", role: "alert" });
  const position = h("input", {
    placeholder: "The start",
    onchange: () => change(() => ({})),
    ...NOTATION,
  });

  /** Changes come one after another, each to the last one's result. @param {() => Changes} make */
  function change(make) {
    checking = checking.then(async () => {
      const changes = make();
      position.value = changes.position ?? position.value;
      Object.assign(options, changes.options);
      if (changes.options) showFields();
      const values = Object.entries(options).filter(([, value]) => value.trim());
      const spec = `${game}:${values.map(([name, value]) => `${name}=${value}`).join()}`;
      try {
        const made = (valid = await call("setup", { game: spec, position: position.value }));
        problem.textContent = "";
        shown = made;
        const editor = GAMES[made.rules.name].editor(made, (edit) => change(() => edit(shown)));
        patch(preview, [editor]);
      } catch (error) {
        valid = null;
        problem.textContent = explain(error);
      }
    });
  }
  /** @type {{rules: Rules, view: View}} */
  let shown = state;

  /** @param {Option} option */
  function optionField({ name, help, choices, default: usual }) {
    const value = options[name] ?? usual;
    const set = (/** @type {string} */ text) => {
      options[name] = text;
      change(() => (name === "size" ? { position: "" } : {}));
    };
    if (choices)
      return menu(
        capital(name),
        choices.map((each) => [each, each]),
        value,
        set,
        help,
      );
    const size = Math.max(usual.length + 3, 5);
    return field(
      capital(name),
      h("input", { value, size, onchange: (event) => set(event.target.value), ...NOTATION }),
      help,
    );
  }

  function showFields() {
    /** @type {[string, string][]} */
    const names = Object.keys(games).map((name) => [name, capital(name)]);
    patch(choice, [segmented("Game", names, game, (name) => reset(name, {}, ""))]);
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

  /** @param {string} name @param {Record<string, string>} values @param {string} text */
  function reset(name, values, text) {
    change(() => {
      [game, options] = [name, {}];
      return { position: text, options: values };
    });
  }

  async function start() {
    await checking;
    if (!valid) return;
    dialog.close();
    const moves = valid.study.nodes.slice(1).map((node) => node.turn);
    opener.open({ study: valid.study, moves, notes: [] });
  }

  const dialog = openDialog(
    "New board",
    choice,
    fields,
    preview,
    field("Position", position),
    problem,
    h(
      "div",
      { class: "row foot" },
      button("Create", start, { class: "primary" }),
      button("From the board", () => reset(state.rules.name, present, state.view.position)),
      button("Clear", () => change(() => ({ position: "" }))),
    ),
  );
  reset(game, present, "");
}
