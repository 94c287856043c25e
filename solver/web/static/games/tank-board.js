// Draws a step of a Complexity replay. It knows where cells lie, and is told everything else.

/** @import {Attributes} from "../common/dom.js" */
/** @import {ReplayStep, Rules} from "../common/types.js" */
import { classes, svg } from "../common/dom.js";

const [CELL, EDGE] = [100, 24];
const NAMES = ["White 1", "White 2", "Black 1", "Black 2"];
const LANES = [-15, -5, 5, 15]; // Paths run side by side, so that none hides another.

/** @type {Record<string, {angle: number, word: string}>} */
export const WAYS = {
  U: { angle: 0, word: "up" },
  D: { angle: 180, word: "down" },
  L: { angle: 270, word: "left" },
  R: { angle: 90, word: "right" },
};

/** @param {string} tank Or a cell. */
function centre(tank) {
  return { x: CELL * ("abcd".indexOf(tank[0]) + 0.5), y: CELL * (4.5 - Number(tank[1])) };
}

/** @param {number} index */
function sideOf(index) {
  return index < 2 ? "white" : "black";
}

/**
 * @param {Rules["geometry"]} geometry
 * @param {ReplayStep[]} steps Those that have been played; the last is shown.
 * @param {(cell: string) => Attributes} [asButton] Makes the cells buttons.
 */
export function tankBoard({ rows, walls = [], tanks: start = [] }, steps, asButton) {
  const cells = rows.flat().map((cell) => {
    const { x, y } = centre(cell);
    const isWall = walls.includes(cell);
    return svg(
      "g",
      {
        "data-cell": cell,
        class: classes(isWall && "wall"),
        "aria-label": asButton && `${cell}${isWall ? ": wall" : ""}`,
        ...asButton?.(cell),
      },
      svg("rect", { x: x - 48.5, y: y - 48.5, width: 97, height: 97, rx: 6 }),
      isWall && svg("text", { x, y }, "wall"),
    );
  });
  const letters = [0, 1, 2, 3].flatMap((index) => [
    svg("text", { x: CELL * (index + 0.5), y: 4 * CELL + 13 }, "abcd"[index]),
    svg("text", { x: -12, y: CELL * (3.5 - index) }, index + 1),
  ]);
  const histories = start.map((first, index) => [
    first,
    ...steps.flatMap((step) => step.tanks[index] ?? []),
  ]);
  const hitIn = start.map((_, index) =>
    steps.findIndex((step) => step.shots.some((shot) => shot[1] === index)),
  );
  const places = histories.map((history, index) => {
    const now = history[history.length - 1];
    const where = `on ${now.slice(0, 2)} facing ${WAYS[now[2]].word}`;
    return `${NAMES[index]} ${hitIn[index] < 0 ? where : "destroyed"}`;
  });
  const step = steps.at(-1);
  const size = 4 * CELL + 2 * EDGE;
  return svg(
    "svg",
    {
      class: "board tanks",
      viewBox: `${-EDGE} ${-EDGE / 2} ${size} ${size - 10}`,
      role: asButton ? "group" : "img",
      "aria-label": places.join(", "),
    },
    svg("g", { class: "letters" }, letters),
    svg("g", { class: "cells" }, cells),
    svg(
      "g",
      { class: "pieces" },
      svg("g", {}, histories.map(path)),
      svg(
        "g",
        {},
        histories.map((history, index) => tank(history, index, hitIn[index], steps.length - 1)),
      ),
      svg(
        "g",
        { "data-key": steps.length },
        step && [
          ...step.blocked.map((each) => barrier(step, each)),
          ...step.shots.map((each) => shot(step, each)),
        ],
      ),
    ),
  );
}

/** Where a tank has been. @param {string[]} history @param {number} index */
function path(history, index) {
  const points = history.map(centre).map(({ x, y }) => [x + LANES[index], y + LANES[index]]);
  const [[cx, cy]] = points;
  return svg(
    "g",
    { class: classes("path", sideOf(index), index % 2 === 1 && "dotted") },
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx, cy, r: 5.5 }),
  );
}

/** @param {string[]} history @param {number} index @param {number} hitIn @param {number} step */
function tank(history, index, hitIn, step) {
  const { x, y } = centre(history[history.length - 1]);
  // Summing the turns makes the animation take the short way round.
  const angle = history.reduce(
    (sum, each) => sum + ((((WAYS[each[2]].angle - sum) % 360) + 540) % 360) - 180,
    0,
  );
  const state = hitIn < 0 ? "" : hitIn === step ? "hit" : "wreck";
  return svg(
    "g",
    { class: classes("tank", sideOf(index), state), style: `transform: translate(${x}px, ${y}px)` },
    svg(
      "g",
      { class: "hull", style: `transform: rotate(${angle}deg)` },
      svg("rect", { class: "track", x: -31, y: -27, width: 14, height: 58, rx: 6 }),
      svg("rect", { class: "track", x: 17, y: -27, width: 14, height: 58, rx: 6 }),
      svg("rect", { x: -21, y: -21, width: 42, height: 47, rx: 7 }),
      svg("rect", { x: -4.5, y: -46, width: 9, height: 36, rx: 2.5 }),
    ),
    svg("circle", { r: 16 }),
    svg("text", {}, (index % 2) + 1),
    svg("path", { class: "cross", d: "M-30-30l17 17M30-30l-17 17M-30 30l17-17M30 30l-17-17" }),
  );
}

/** @param {ReplayStep} step @param {ReplayStep["blocked"][0]} blocked */
function barrier(step, { tank, way }) {
  const { x, y } = centre(step.tanks[tank] ?? "");
  const transform = `translate(${x} ${y}) rotate(${WAYS[way].angle})`;
  const bar = "M-28-50H28";
  return svg(
    "g",
    { class: "barrier", transform },
    svg("path", { d: bar }),
    svg("path", { d: bar }),
  );
}

/** @param {ReplayStep} step @param {[number, number]} shot */
function shot(step, [shooter]) {
  const gun = step.tanks[shooter] ?? "";
  const { x, y } = centre(gun);
  const rays = Array.from({ length: 16 }, (_, index) => {
    const [reach, angle] = [index % 2 ? 7 : 17, (index * Math.PI) / 8];
    return [reach * Math.cos(angle), reach * Math.sin(angle) - 74];
  });
  return svg(
    "g",
    { class: "shot", transform: `translate(${x} ${y}) rotate(${WAYS[gun[2]].angle})` },
    svg("path", { d: "M0-46V-70" }),
    svg("polygon", { points: rays.join(" ") }),
  );
}
