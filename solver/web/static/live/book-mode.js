// The opening explorer: the book's turns, beside how the person's own games went on from here.

/** @import {Mode, Scene, Side} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h, onRest, segmented } from "../common/dom.js";
import { capital, other, percent, share, SIDES, signed } from "../common/words.js";
import { NOTATION } from "./forms.js";
import { explain } from "./notices.js";
import { call } from "./server.js";

/**
 * @typedef {object} Row
 * @property {string} move
 * @property {number | null} score White's, as is the margin. A turn outside the book has neither.
 * @property {number | null} margin
 * @property {string[]} line
 * @property {number} games
 * @property {number} white_wins
 * @property {number} black_wins
 */

const TURNS_PREVIEWED = 3;

/** @implements {Mode} */
export class BookMode {
  name = "book";
  /** Always of the position on the board. @type {{rows: Row[], has_book: boolean} | null} */
  #found = null;
  #asked = "";
  #problem = "";
  #player = "";
  /** The row that the pointer rests on. @type {Row | null} */
  #resting = null;

  /** @param {Viewer} viewer @param {() => string | undefined} file The open file of games, by its id. */
  constructor(viewer, file) {
    this.viewer = viewer;
    this.file = file;
    this.countsFile = file() !== undefined;
  }

  update() {
    const { study, node } = this.viewer.state;
    const file = (this.countsFile && this.file()) || null;
    const asked = { place: study.place(node), file, player: this.#player };
    const key = JSON.stringify(asked);
    if (key === this.#asked) return;
    [this.#asked, this.#found, this.#resting, this.#problem] = [key, null, null, ""];
    call("explore", asked)
      .then(
        (found) => key === this.#asked && (this.#found = found),
        (error) => key === this.#asked && (this.#problem = explain(error)),
      )
      .then(() => key === this.#asked && this.viewer.redraw());
  }

  leave() {
    this.#asked = "";
  }

  submit() {
    return this.viewer.playDraft();
  }

  takeBack() {
    return this.viewer.takeBack(SIDES);
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const { view } = this.viewer.state;
    const preview = view.turn ? undefined : this.#resting?.line.slice(0, TURNS_PREVIEWED);
    return { sides: view.movers, preview };
  }

  render() {
    const [side] = this.viewer.state.view.movers;
    const { rows = [], has_book: hasBook } = this.#found ?? {};
    const outside = hasBook ? "This position is not in the book." : "These rules have no book.";
    const isOutside = this.#found && rows.every((row) => row.score === null);
    return [
      h("p", { class: "faint", role: "status" }, this.#problem || (isOutside && outside)),
      h("div", { class: "figures" }, side && rows.length > 0 && this.#table(side, rows)),
      h("div", { class: "row foot engine" }, this.#sources()),
    ];
  }

  /** @param {Side} side @param {Row[]} rows */
  #table(side, rows) {
    const { viewer } = this;
    const { study, node } = viewer.state;
    const figure = (/** @type {string | number} */ text) => h("td", { class: "figure" }, text);
    const body = rows.map((row) => {
      const play = () => viewer.go((at) => (at === node ? study.play(node, [row.move]) : null));
      const rest = (/** @type {boolean} */ resting) => {
        this.#resting = resting ? row : null;
        viewer.redraw();
      };
      return h(
        "tr",
        {},
        h("th", { scope: "row" }, button(row.move, play, { class: "turn", ...onRest(rest) })),
        figure(row.score === null ? "–" : percent(share(side, row.score))),
        figure(row.margin === null ? "–" : signed(side, row.margin)),
        figure(row.games || ""),
        figure(row.games ? `${row[`${side}_wins`]}–${row[`${other(side)}_wins`]}` : ""),
      );
    });
    const names = ["Chance", "Margin", "Games", "Won–lost"];
    const head = h(
      "tr",
      {},
      h("th", { scope: "col" }, `${capital(side)}'s turns`),
      names.map((name) => h("th", { scope: "col", class: "figure" }, name)),
    );
    return h("table", { class: "candidates book" }, h("thead", {}, head), h("tbody", {}, body));
  }

  #sources() {
    const choose = (/** @type {string} */ source) => {
      this.countsFile = source === "file";
      this.update();
    };
    /** @type {[string, string][]} */
    const sources = [
      ["studies", "Your studies"],
      ["file", "The open file"],
    ];
    const player = h("input", {
      ...NOTATION,
      type: "search",
      size: 12,
      "aria-label": "Count only the games of this player",
      placeholder: "Any player",
      oninput: (event) => {
        this.#player = event.target.value;
        this.update();
      },
    });
    return [
      this.file()
        ? segmented("Games", sources, this.countsFile ? "file" : "studies", choose)
        : h("small", {}, "Games in your studies, by"),
      player,
    ];
  }
}
