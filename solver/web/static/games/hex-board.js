// Draws a Catchup board. It knows where cells lie, and is told everything else.

/** @import {Attributes} from "../common/dom.js" */
/** @import {CatchupView, Side} from "../common/types.js" */
import { classes, svg } from "../common/dom.js";
import { capital, SIDES } from "../common/words.js";

const [ACROSS, DOWN, STONE] = [100, 86.6, 41];
const HEXAGON = "M0-57.7L50-28.9V28.9L0 57.7L-50 28.9V-28.9Z";

/** @param {CatchupView} view @param {string} cell */
export function owner(view, cell) {
  return SIDES.find((side) => view.groups[side].some((group) => group.includes(cell)));
}

export class HexBoard {
  /** @type {Map<string, {x: number, y: number}>} */
  centres = new Map();

  /** @param {string[][]} rows From the top. */
  constructor(rows) {
    this.rows = rows;
    rows.forEach((row, depth) =>
      row.forEach((cell, place) => {
        const x = ACROSS * (place - (row.length - 1) / 2);
        this.centres.set(cell, { x, y: DOWN * (depth - (rows.length - 1) / 2) });
      }),
    );
  }

  /** @param {string} cell */
  centre(cell) {
    return this.centres.get(cell) ?? { x: 0, y: 0 };
  }

  /** @param {string} cell @param {string} kind @param {...(Element | false)} shapes */
  at(cell, kind, ...shapes) {
    const { x, y } = this.centre(cell);
    return svg("g", { class: kind, "data-at": cell, transform: `translate(${x} ${y})` }, shapes);
  }

  /**
   * @param {CatchupView} view
   * @param {object} options
   * @param {Element[]} [options.marks] Drawn over the stones.
   * @param {Set<string>} [options.covered] Cells whose name or size a mark replaces.
   * @param {string[]} [options.lit] Cells to draw attention to.
   * @param {(cell: string) => Attributes} [options.cell] Makes the cells buttons.
   */
  draw(view, { marks = [], covered = new Set(), lit = [], cell: interactive }) {
    /** @type {Map<string, string>} */
    const holds = new Map();
    for (const side of SIDES) {
      for (const group of view.groups[side]) {
        for (const cell of group) holds.set(cell, `${capital(side)}, group of ${group.length}`);
      }
    }
    const cells = [...this.centres].map(([cell, { x, y }]) =>
      svg(
        "g",
        {
          "data-cell": cell,
          transform: `translate(${x} ${y})`,
          role: interactive ? "button" : "img",
          "aria-label": `${cell}: ${holds.get(cell) ?? "empty"}`,
          ...interactive?.(cell),
        },
        svg("path", { class: classes("hex", lit.includes(cell) && "lit"), d: HEXAGON }),
        svg("text", { class: "name" }, !holds.has(cell) && !covered.has(cell) && cell),
        interactive && !holds.has(cell) && svg("circle", { class: "hover", r: STONE }),
        interactive &&
          view.three_cells.includes(cell) &&
          svg("text", { class: "three" }, "gives 3"),
      ),
    );
    const letters = this.rows.map(([first]) => {
      const { x, y } = this.centre(first);
      return svg("text", { x: x - 76, y }, first[0]);
    });
    const [width, height] = [ACROSS * this.rows.length + 90, DOWN * this.rows.length + 44];
    const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
    return svg(
      "svg",
      {
        class: "board hexes",
        style: `--rows: ${this.rows.length}`,
        viewBox,
        role: "group",
        "aria-label": "Cells",
      },
      svg("g", { class: "letters", "aria-hidden": true }, letters),
      svg("g", { class: "cells" }, cells),
      svg(
        "g",
        { class: "pieces", "aria-hidden": true },
        SIDES.map((side) => this.#groups(side, view.groups[side], covered)),
        svg("g", {}, marks),
      ),
    );
  }

  /** Stones of one group are drawn joined. @param {Side} side @param {string[][]} groups @param {Set<string>} covered */
  #groups(side, groups, covered) {
    const points = groups.map((group) => group.map((cell) => this.centre(cell)));
    const links = points.flatMap((group) =>
      group.flatMap((from, index) => linksFrom(from, group.slice(index + 1))),
    );
    const stones = points.flat().map(({ x, y }) => `M${x} ${y}h0`);
    const layer = (/** @type {string} */ kind) =>
      svg(
        "g",
        { class: kind },
        svg("path", { class: "links", d: links.join("") || "M0 0" }),
        svg("path", { class: "discs", d: stones.join("") || "M0 0" }),
      );
    const sizes = groups.map((group) => {
      const cell = group.length > 1 && group.find((each) => !covered.has(each));
      const kind = classes("size", group.length === groups[0].length && "largest");
      return cell && this.at(cell, kind, svg("text", {}, group.length));
    });
    return svg(
      "g",
      { class: `stones ${side}` },
      layer("shadow"),
      layer("edge"),
      layer("face"),
      sizes,
    );
  }

  /** A stone that is not really there. @param {string} cell @param {Side} side @param {string | number} label */
  ghost(cell, side, label) {
    return this.at(cell, `ghost ${side}`, svg("circle", { r: STONE - 2 }), svg("text", {}, label));
  }

  /** @param {string} cell @param {string} kind */
  ring(cell, kind, r = STONE) {
    return this.at(cell, kind, svg("circle", { r }));
  }

  /** A square whose area shows a share. @param {string} cell @param {string} kind @param {number} share */
  square(cell, kind, share) {
    const width = 46 * Math.sqrt(share);
    const corner = -width / 2;
    return this.at(cell, kind, svg("rect", { x: corner, y: corner, width, height: width, rx: 3 }));
  }
}

/** @typedef {{x: number, y: number}} Point */

/** A path to each neighbour, and a filled triangle where three stones meet. @param {Point} from @param {Point[]} others */
function linksFrom(from, others) {
  const touch = (/** @type {Point} */ a, /** @type {Point} */ b) =>
    Math.hypot(a.x - b.x, a.y - b.y) < 1.1 * ACROSS;
  const near = others.filter((to) => touch(from, to));
  return near.map((to) => {
    const turnsRight = (/** @type {Point} */ third) =>
      (to.x - from.x) * (third.y - from.y) > (to.y - from.y) * (third.x - from.x);
    const third = near.find((each) => touch(each, to) && turnsRight(each));
    return `M${from.x} ${from.y}L${to.x} ${to.y}${third ? `L${third.x} ${third.y}` : ""}`;
  });
}
