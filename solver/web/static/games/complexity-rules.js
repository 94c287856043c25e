// What a newcomer needs to know of Complexity.

/** @import {ReplayStep, Rules} from "../common/types.js" */
import { h } from "../common/dom.js";
import { tankBoard } from "./tank-board.js";

export const goal = "Destroy both enemy tanks and keep one of yours. Cannons fire by themselves.";
export const examples = {
  move: "1U@1",
  turn: "1U@1/2D@1",
  moves: "1U@1/2R@1 1R@2/2D@2",
  rules: "complexity:walls=b2+c3",
};

const GEOMETRY = {
  rows: [4, 3, 2, 1].map((rank) => [..."abcd"].map((file) => file + rank)),
  tanks: ["a1U", "d1U", "d4D", "a4D"],
};

/**
 * A replay in which only White 1 and Black 2 move, and one shoots the other in the last step.
 * @param {string} caption @param {string[]} places @param {[number, number]} shot
 */
function picture(caption, places, shot) {
  /** @type {ReplayStep[]} */
  const steps = places.map((pair, index) => {
    const [white, black] = pair.split(" ");
    const shots = index === places.length - 1 ? [shot] : [];
    return { tanks: [white, "d1U", "d4D", black], blocked: [], shots, caption: "" };
  });
  return h("figure", {}, tankBoard(GEOMETRY, steps), h("figcaption", {}, caption));
}

/** @param {Rules} rules */
export function howToPlay({ spec, title }) {
  return [
    h(
      "p",
      {},
      h("b", {}, `${goal} `),
      "After every step, each destroys an enemy in the cell right in front of it. If both sides lose both tanks, or the turns run out, it is a draw.",
    ),
    h(
      "p",
      {},
      "Each side has a list of orders, such as 1U: tank 1 moves up and points that way, unless it is blocked. In each turn, both secretly insert one order anywhere in their own list. Both lists are then replayed from the start, with all four tanks alive. An order that goes in early delays all the later ones, so the replay may take another course.",
    ),
    h(
      "div",
      { class: "pictures" },
      picture("White 1U,1R and Black 2R,2D: White loses a tank.", ["a2U b4R", "b2R b3D"], [3, 0]),
      picture(
        "White inserts 1U in first place, and Black 2R. Now Black loses a tank.",
        ["a2U b4R", "a3U c4R", "b3R c3D"],
        [0, 3],
      ),
    ),
    h(
      "p",
      {},
      "Since both choose at once, there is often no one best move. The engine gives a mix: several moves, each with how often to play it, so that you cannot be outguessed.",
    ),
    spec.includes(":") &&
      h("p", { class: "faint" }, `Those are the usual rules. This is ${title}.`),
  ];
}
