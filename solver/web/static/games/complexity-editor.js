// Building Complexity's walls by clicking.

/** @import {ComplexityView, EditorActions, SetUp} from "../common/types.js" */
import { button, h } from "../common/dom.js";
import { capital, optionsOf } from "../common/words.js";
import { CellKeys } from "./cell-keys.js";
import { tankBoard } from "./tank-board.js";

export class Editor {
  /** @type {CellKeys | undefined} */
  #keys;

  /** @param {EditorActions} actions */
  constructor(actions) {
    this.actions = actions;
  }

  /** A list of cells may be typed with commas or spaces. @param {SetUp} now @param {string} name @param {string} value */
  withOption(now, name, value) {
    const parts = value.split(/[\s,;+]+/).filter(Boolean);
    return { options: { [name]: parts.join("+") } };
  }

  /** @param {SetUp} board */
  fromBoard({ view }) {
    return { position: view.position };
  }

  cleared() {
    return { position: "", options: { walls: "none" } };
  }

  /** @param {string} cell */
  #toggle(cell) {
    this.actions.change(({ rules }) => {
      const { walls = [] } = rules.geometry;
      const changed = walls.includes(cell)
        ? walls.filter((each) => each !== cell)
        : [...walls, cell];
      return { options: { walls: changed.join("+") || "none" } };
    });
  }

  /** Takes a named variant's options, and the defaults for all others. @param {string} spec */
  #choose(spec) {
    this.actions.change(({ rules }) => {
      const unset = Object.keys(optionsOf(rules.spec)).map((name) => [name, ""]);
      return { options: { ...Object.fromEntries(unset), ...optionsOf(spec) } };
    });
  }

  /** @param {SetUp} setUp */
  render({ rules, view }) {
    const keys = (this.#keys ??= new CellKeys(rules.geometry.rows));
    const board = tankBoard(rules.geometry, /** @type {ComplexityView} */ (view).steps, (cell) =>
      keys.button(cell, () => this.#toggle(cell)),
    );
    const presets = (rules.geometry.presets ?? []).map(({ name, spec, about }) =>
      button(capital(name), () => this.#choose(spec), { class: "small", title: about }),
    );
    const about = rules.geometry.presets?.find((each) => each.spec === rules.spec)?.about;
    return h(
      "div",
      {},
      h("div", { class: "row", role: "group", "aria-label": "Named variants" }, presets),
      h("p", { class: "faint" }, about),
      board,
      h("small", {}, "Click a cell to build or remove a wall."),
    );
  }
}
