// The bar that shows who stands better.

/** @import {Figures} from "./types.js" */
import { classes, h } from "./dom.js";
import { capital, lead, percent, piece, result } from "./words.js";

/**
 * @param {Figures | null} figures Null while there are none yet.
 * @param {string} basis What kind of chance this is.
 */
export function chanceBar(figures, basis, isOver = false) {
  const winner = figures?.winner;
  const score = figures?.practical ?? figures?.estimate ?? figures?.score ?? null;
  const isCertain = winner && (isOver || figures.practical === undefined);
  const white = isCertain ? figures.score : score;
  const margin = figures?.margin == null ? "" : lead(figures.margin);
  const proof = winner === "draw" ? "Proven draw" : `Proven win for ${capital(winner ?? "")}`;
  const ends = isCertain
    ? [h("b", { class: "proof" }, isOver ? result(winner) : proof)]
    : [
        h("span", {}, piece("white"), "White ", h("b", {}, score === null ? "" : percent(score))),
        h(
          "span",
          {},
          h("b", {}, score === null ? "" : percent(1 - score)),
          " Black",
          piece("black"),
        ),
      ];
  return h(
    "div",
    { class: classes("chance", white === null && "waiting") },
    h("div", { class: "ends" }, ends),
    h("div", { class: "bar" }, h("i", { style: `width: ${100 * (white ?? 0.5)}%` })),
    h(
      "div",
      { class: "basis" },
      h("span", {}, isOver ? "" : basis),
      h("span", { title: "The expected lead in the largest group at the end" }, margin),
    ),
  );
}
