// Setting a Catchup position up by clicking.

/** @import {CatchupView, Editor, SetUp} from "../common/types.js" */
import { h, segmented } from "../common/dom.js";
import { capital, piece, SIDES } from "../common/words.js";
import { HexBoard, owner } from "./hex-board.js";

let brush = "white";

/**
 * The position's notation, with one thing changed.
 * @param {SetUp} setUp @param {{cell?: string, side?: string, stones?: string}} changed
 */
function written({ rules, view: shown }, { cell, side, stones }) {
  const view = /** @type {CatchupView} */ (shown);
  const holds = (/** @type {string} */ each) => {
    const present = owner(view, each) ?? "";
    return each !== cell ? present : present === brush ? "" : brush;
  };
  const rows = rules.geometry.rows.map((row) =>
    row.map((each) => holds(each).charAt(0).toUpperCase() || ".").join(""),
  );
  const room = rows.join("").split(".").length - 1;
  // Only the first turn of a game has a single stone.
  const usual = view.groups.white.length + view.groups.black.length ? view.stones || 2 : 2;
  const mover = side ?? view.movers[0] ?? "white";
  return `${rows.join("/")} ${mover[0]} ${Math.min(Number(stones ?? usual), room)}`;
}

/** @type {Editor} */
export function editor({ rules, view: shown }, change) {
  const view = /** @type {CatchupView} */ (shown);
  const write = (/** @type {Parameters<typeof written>[1]} */ changed) =>
    change((now) => ({ position: written(now, changed) }));
  /** @type {[string, (string | Element)[]][]} */
  const sides = SIDES.map((side) => [side, [piece(side), capital(side)]]);
  /** @type {[string, string][]} */
  const counts = [..."123"].map((count) => [count, count]);
  /** @type {typeof segmented} */
  const labelled = (label, ...rest) =>
    h("div", {}, h("small", {}, label), segmented(label, ...rest));
  const pick = (/** @type {string} */ value) =>
    change(() => {
      brush = value;
      return {};
    });
  const cell = (/** @type {string} */ name) => ({ onclick: () => write({ cell: name }) });
  return h(
    "div",
    {},
    new HexBoard(rules.geometry.rows).draw(view, { cell }),
    h(
      "div",
      { class: "row" },
      labelled("A click places", [...sides, ["", "Nothing"]], brush, pick),
      labelled("To move", sides, view.movers[0], (side) => write({ side })),
      labelled("Stones", counts, String(view.stones), (stones) => write({ stones })),
    ),
  );
}
