// How a reviewed game went, turn by turn. White's share is the light area.

/** @import {Review} from "./types.js" */
import { h, segmented, svg } from "./dom.js";
import { capital } from "./words.js";

const LEAST_MARGIN = 5;

/** @param {Review} review @param {string} series @returns {[heights: number[], label: string]} */
function heights({ points, level }, series) {
  if (series === "best") return [points.map((each) => each.score), "White's chance at best play"];
  if (series === "practical") {
    return [points.map((each) => each.practical), `White's chance at level ${level}`];
  }
  const margins = points.map((each) => each.margin ?? 0);
  const most = Math.ceil(Math.max(LEAST_MARGIN, ...margins.map(Math.abs)));
  return [margins.map((each) => 0.5 + each / (2 * most)), `White's margin, −${most} to +${most}`];
}

/**
 * @param {Review} review
 * @param {number | null} turn The one on the board, if it is on the reviewed line.
 * @param {{series: string, show: (series: string) => void, choose: (turn: number) => void}} options
 */
export function graph(review, turn, { series, show, choose }) {
  const hasMargin = review.points.some((each) => each.margin !== null);
  const shown = series === "margin" && !hasMargin ? "practical" : series;
  const [values, label] = heights(review, shown);
  const last = Math.max(values.length - 1, 1);
  const left = (/** @type {number} */ number) => `left: ${(100 * number) / last}%`;
  const outline = values.map((value, index) => `${index} ${100 - 100 * value}`).join("L");

  /** @param {MouseEvent} event */
  function chooseNearest(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const marked = event.type === "click" && /** @type {HTMLElement} */ (event.target).dataset.turn;
    const nearest = Math.round(((event.clientX - box.left) / box.width) * last);
    const number = Math.max(0, Math.min(Number(marked || nearest), values.length - 1));
    if (number !== turn) choose(number);
  }

  const marks = review.turns
    .flat()
    .filter((each) => each.mark && each.verdict !== "inaccuracy")
    .map(({ number, side, verdict, mark }) => {
      const style = `${left(number)}; top: clamp(9px, ${100 - 100 * values[number]}%, 100% - 9px)`;
      const title = `Turn ${number}, ${capital(side)}: ${verdict}`;
      return h("span", { class: `badge ${verdict}`, "data-turn": number, title, style }, mark);
    });
  const plot = h(
    "div",
    {
      class: "plot",
      role: "img",
      "aria-label": `${label}, after each turn`,
      // A finger may be about to scroll, so only its tap counts.
      onclick: chooseNearest,
      onpointermove: (event) =>
        event.pointerType === "mouse" && event.buttons === 1 && chooseNearest(event),
    },
    svg(
      "svg",
      { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none" },
      svg("path", { class: "area", d: `M0 100L${outline}H${last}V100Z` }),
      svg("path", { class: "half", d: `M0 50H${last}` }),
    ),
    h("span", { class: "cursor", hidden: turn === null, style: left(turn ?? 0) }),
    marks,
  );
  /** @type {[string, string][]} */
  const choices = [
    ["practical", "Practical"],
    ["margin", "Margin"],
    ["best", "Best play"],
  ];
  const offered = choices.filter(([name]) => hasMargin || name !== "margin");
  const caption = h(
    "figcaption",
    {},
    h("span", {}, label),
    segmented("Graph", offered, shown, show),
  );
  return [h("figure", {}, plot, caption)];
}
