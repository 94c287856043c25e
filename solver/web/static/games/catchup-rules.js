// What a newcomer needs to know of Catchup.

/** @import {CatchupView, Rules} from "../common/types.js" */
import { h } from "../common/dom.js";
import { optionsOf } from "../common/words.js";
import { HexBoard } from "./hex-board.js";

export const goal = "Have the largest group of joined stones when the board is full.";
export const examples = {
  move: "c4,g4",
  turn: "c4,g4",
  moves: "e5 c4,g4 d6,f3",
  rules: "catchup:size=6",
};

/** @type {Record<string, string>} */
const BONUS = {
  standard: "makes your largest group grow, and it is then at least as large as your opponent's",
  classic: "makes your largest group grow, and it is then larger than your opponent's",
  lead: "leaves your largest group larger than your opponent's, or makes it grow to the same size",
};

const ROWS = ["e1 e2 e3", "d1 d2 d3 d4", "c1 c2 c3 c4 c5", "b1 b2 b3 b4", "a1 a2 a3"];
const FINISHED = {
  white: ["c3 c2 b2 b3 d2 a2 c4 d3 d4 e3"],
  black: ["c1 d1 e1 e2 b1 a1", "b4 a3 c5"],
};
const CAPTION =
  "A finished game on a small board. White's group of 10 beats Black's largest, of 6.";

/** @param {Rules} rules */
export function howToPlay({ spec }) {
  const words = (/** @type {string} */ text) => text.split(" ");
  const groups = { white: FINISHED.white.map(words), black: FINISHED.black.map(words) };
  const bonus = BONUS[optionsOf(spec).rules];
  return [
    h("p", {}, h("b", {}, `${goal} `), "On a tie the second largest groups decide, and so on."),
    h(
      "p",
      {},
      `White starts with one stone. After that, each turn places one or two stones on empty cells. If your turn ${bonus}, your opponent may place up to three. So growing early has its price.`,
    ),
    h(
      "div",
      { class: "pictures" },
      h(
        "figure",
        {},
        new HexBoard(ROWS.map(words)).draw(/** @type {CatchupView} */ ({ groups }), {}),
        h("figcaption", {}, CAPTION),
      ),
    ),
  ];
}
