// Setting a Catchup position up by clicking.

/** @import {CatchupView, EditorActions, SetUp} from "../common/types.js" */
import { h, segmented } from "../common/dom.js";
import { capital, piece, SIDES } from "../common/words.js";
import { CellKeys } from "./cell-keys.js";
import { HexBoard, owner } from "./hex-board.js";

/** What each cell holds, as the notation writes it. @param {SetUp} setUp */
function letters({ rules, view }) {
  const letter = (/** @type {string} */ cell) =>
    owner(/** @type {CatchupView} */ (view), cell)?.[0].toUpperCase() ?? ".";
  return rules.geometry.rows.map((row) => row.map(letter));
}

/** @param {SetUp} setUp */
function isStart(setUp) {
  const { stones, movers } = /** @type {CatchupView} */ (setUp.view);
  const isEmpty = letters(setUp).every((row) => row.every((letter) => letter === "."));
  return isEmpty && stones === 1 && movers[0] === "white";
}

/** The notation of a position. @param {SetUp} setUp @param {{rows?: string[][], side?: string, stones?: string}} changed */
function written(setUp, { rows = letters(setUp), side, stones }) {
  const view = /** @type {CatchupView} */ (setUp.view);
  const room = rows.flat().filter((letter) => letter === ".").length;
  // Only the first turn of a game has a single stone.
  const present = isStart(setUp) ? 2 : view.stones || 2;
  const mover = side ?? view.movers[0] ?? "white";
  const count = Math.min(Number(stones ?? present), room);
  return `${rows.map((row) => row.join("")).join("/")} ${mover[0]} ${count}`;
}

/** The same stones around the centre of another board, less those beyond its edge. @param {string[][]} rows @param {number} size */
function resized(rows, size) {
  const grown = size - (rows.length + 1) / 2;
  return Array.from({ length: 2 * size - 1 }, (_, depth) =>
    Array.from(
      { length: 2 * size - 1 - Math.abs(depth - size + 1) },
      (_, place) => rows[depth - grown]?.[place - grown] ?? ".",
    ),
  );
}

export class Editor {
  #brush = "white";
  /** @type {CellKeys | undefined} */
  #keys;
  /** The stones before the size was changed, so that a larger size brings all back. @type {{from: SetUp, to: string} | undefined} */
  #resize;

  /** @param {EditorActions} actions */
  constructor(actions) {
    this.actions = actions;
  }

  /** @param {SetUp} now @param {string} name @param {string} value */
  withOption(now, name, value) {
    const options = { [name]: value };
    if (name !== "size") return { options };
    const from = this.#resize?.to === now.view.position ? this.#resize.from : now;
    if (isStart(from)) return { options, position: "" };
    this.#resize = { from, to: written(from, { rows: resized(letters(from), Number(value)) }) };
    return { options, position: this.#resize.to };
  }

  /** @param {SetUp} board */
  fromBoard({ rules, view }) {
    const size = String((rules.geometry.rows.length + 1) / 2);
    return { options: { size }, position: view.position };
  }

  cleared() {
    return { position: "" };
  }

  /** @param {string} cell */
  #paint(cell) {
    const brush = this.#brush.charAt(0).toUpperCase() || ".";
    this.actions.change((now) => {
      const rows = letters(now);
      const depth = now.rules.geometry.rows.findIndex((row) => row.includes(cell));
      const place = now.rules.geometry.rows[depth]?.indexOf(cell);
      if (rows[depth]) rows[depth][place] = rows[depth][place] === brush ? "." : brush;
      return { position: written(now, { rows }) };
    });
  }

  /** @param {SetUp} setUp */
  render({ rules, view: shown }) {
    const [view, { rows }] = [/** @type {CatchupView} */ (shown), rules.geometry];
    if (this.#keys?.rows.length !== rows.length) this.#keys = new CellKeys(rows);
    const keys = this.#keys;
    const write = (/** @type {Parameters<typeof written>[1]} */ changed) =>
      this.actions.change((now) => ({ position: written(now, changed) }));
    /** @type {[string, (string | Element)[]][]} */
    const sides = SIDES.map((side) => [side, [piece(side), capital(side)]]);
    /** @type {[string, string][]} */
    const counts = [..."123"].map((count) => [count, count]);
    /** @type {typeof segmented} */
    const labelled = (label, ...rest) =>
      h("div", {}, h("small", {}, label), segmented(label, ...rest));
    const pick = (/** @type {string} */ value) => {
      this.#brush = value;
      this.actions.change(() => ({}));
    };
    const cell = (/** @type {string} */ name) => keys.button(name, () => this.#paint(name));
    return h(
      "div",
      {},
      new HexBoard(rows).draw(view, { cell }),
      h(
        "div",
        { class: "row" },
        labelled("A click places", [...sides, ["", "Nothing"]], this.#brush, pick),
        labelled("To move", sides, view.movers[0], (side) => write({ side })),
        labelled("Stones", counts, String(view.stones), (stones) => write({ stones })),
      ),
    );
  }
}
