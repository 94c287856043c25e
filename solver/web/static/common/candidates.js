// Tables of moves with their figures.

/** @import {Candidate, Side} from "./types.js" */
import { button, classes, h, onRest } from "./dom.js";
import { capital, chance, percent, piece, share, signed } from "./words.js";

const TURNS_OF_A_LINE = 6;

/**
 * @typedef {object} TableOptions
 * @property {string} [title]
 * @property {string} [played] A move to mark as the one that was played.
 * @property {string} [chosen] A move to mark as chosen.
 * @property {(turns: string[]) => void} [choose] Gets a line up to the turn that was clicked.
 * @property {(at: {rank: number, length: number} | null) => void} [rest]
 */

/**
 * @param {Candidate} candidate
 * @param {number} rank
 * @param {number} length Of the part of its line that ends in this turn.
 * @param {TableOptions} options
 */
function turnButton(candidate, rank, length, { choose, rest, chosen }) {
  const turn = candidate.line[length - 1];
  if (!choose) return h("span", { class: "turn" }, turn);
  return button(turn, () => choose(candidate.line.slice(0, length)), {
    class: "turn",
    "aria-pressed": chosen === undefined ? null : chosen === turn,
    tabindex: length > 1 && rank > 0 ? -1 : null,
    ...onRest((resting) => rest?.(resting ? { rank, length } : null)),
  });
}

/** @param {Side} side @param {Candidate} candidate */
function chanceCell(side, candidate) {
  const proven = candidate.winner && h("small", {}, "proven ");
  const text = chance(side, candidate);
  return h("td", { class: "figure strong" }, proven, proven ? text.toLowerCase() : text);
}

/**
 * The best turns of a side that moves alone.
 * @param {Side} side @param {Candidate[]} candidates @param {TableOptions} options
 */
export function turnsTable(side, candidates, options = {}) {
  const hasMargin = candidates.some((each) => each.margin !== null);
  // Where best play calls every move won or every move lost, the practical chance still differs.
  const isLopsided = (/** @type {Candidate} */ { score }) => Math.abs((score ?? 0) - 0.5) > 0.45;
  const level = candidates.every(isLopsided) && candidates.find((each) => each.level)?.level;
  const rows = candidates.map((each, rank) => {
    const later = each.line.slice(1, TURNS_OF_A_LINE);
    const twins = each.same_as.length > 0 && `Mirror images: ${each.same_as.join("  ")}`;
    return h(
      "tr",
      { class: classes(each.move === options.played && "played") },
      h(
        "th",
        { scope: "row" },
        turnButton(each, rank, 1, options),
        twins && h("small", { class: "tag", title: twins }, `×${each.same_as.length + 1}`),
        each.note && h("small", { class: "tag" }, each.note),
        each.move === options.played && h("small", { class: "tag" }, "played"),
      ),
      chanceCell(side, each),
      !!level &&
        h(
          "td",
          { class: "figure" },
          each.practical != null && percent(share(side, each.practical)),
        ),
      hasMargin && h("td", { class: "figure" }, each.margin !== null && signed(side, each.margin)),
      h(
        "td",
        { class: "line" },
        h(
          "div",
          {},
          later.map((_, index) => turnButton(each, rank, index + 2, options)),
        ),
      ),
    );
  });
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, options.title ?? `${capital(side)}'s best turns`),
    h("th", { scope: "col", class: "figure" }, "Chance"),
    !!level &&
      h(
        "th",
        { scope: "col", class: "figure", title: `The chance between two level ${level} players` },
        `Level ${level}`,
      ),
    hasMargin && h("th", { scope: "col", class: "figure" }, "Margin"),
    h("th", { scope: "col", class: "line" }, "Then"),
  );
  return h("table", { class: "candidates turns" }, h("thead", {}, head), h("tbody", {}, rows));
}

/**
 * A side's mix in a turn in which both move.
 * @param {Side} side @param {Candidate[]} candidates @param {TableOptions} options
 */
export function mixTable(side, candidates, options = {}) {
  const hasEstimate = candidates.some((each) => each.estimate != null);
  const rows = candidates.map((each, rank) => {
    const odds = each.probability;
    return h(
      "tr",
      { class: classes(each.move === options.played && "played") },
      h(
        "th",
        { scope: "row" },
        turnButton(each, rank, 1, options),
        each.move === options.played && h("small", { class: "tag" }, "played"),
      ),
      h(
        "td",
        { class: "figure odds", style: `--odds: ${100 * odds}%` },
        odds >= 0.9995 ? "100%" : odds ? percent(odds) : "–",
      ),
      chanceCell(side, each),
      hasEstimate &&
        h("td", { class: "figure" }, each.estimate != null && percent(share(side, each.estimate))),
    );
  });
  const column = (/** @type {string} */ name, /** @type {string} */ title) =>
    h("th", { scope: "col", class: "figure", title }, name);
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, piece(side), capital(side)),
    column("Mix", "How often to play the move"),
    column("Score", `${capital(side)}'s score with it, against the other side's mix`),
    hasEstimate && column("Game", `${capital(side)}'s estimated score in the whole game`),
  );
  return h(
    "table",
    { class: "candidates mix", "aria-label": `${capital(side)}'s mix` },
    h("thead", {}, head),
    h("tbody", {}, rows),
  );
}
