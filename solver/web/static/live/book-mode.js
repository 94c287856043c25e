// The opening explorer: the book's turns, beside how the person's own games went on from here.

/** @import {Mode, Scene, Side} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h, onRest, segmented } from "../common/dom.js";
import { capital, percent, share, SIDES, signed } from "../common/words.js";
import { NOTATION } from "./forms.js";
import { explain } from "./notices.js";
import { call } from "./server.js";

/**
 * @typedef {object} Row
 * @property {string} move
 * @property {number | null} score White's, as is the margin. A turn outside the book has neither.
 * @property {number | null} margin
 * @property {string[]} line
 * @property {string[]} same_as Its mirror images.
 * @property {string[]} played_as The turn as the games have it.
 * @property {number} games
 * @property {number} white_wins
 * @property {number} black_wins
 * @property {number} [as_white_games] This and the rest are the chosen player's own.
 * @property {number} [as_white_won]
 * @property {number} [as_white_lost]
 * @property {number} [as_black_games]
 * @property {number} [as_black_won]
 * @property {number} [as_black_lost]
 */

/** @typedef {{rows: Row[], has_book: boolean, player: string | null, problem: string}} Found */

const TURNS_PREVIEWED = 3;

/** @param {number} [games] @param {number} [first] @param {number} [second] */
const tally = (games, first, second) => (games ? `${games} (${first}–${second})` : "");

/** @implements {Mode} */
export class BookMode {
  name = "book";
  /** Always of the position on the board. @type {Found | null} */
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
    const { rows = [], has_book: hasBook, player = null, problem = "" } = this.#found ?? {};
    const outside = hasBook ? "This position is not in the book." : "These rules have no book.";
    const isOutside = this.#found && rows.every((row) => row.score === null);
    const status = this.#problem || capital(problem) || (isOutside && outside);
    const whose = player ? `${player}'s wins–losses with each side` : "White's wins–Black's wins";
    const hasGames = rows.some((row) => row.games);
    return [
      h("p", { class: "faint", role: "status" }, status),
      h("div", { class: "figures" }, side && rows.length > 0 && this.#table(side, rows, player)),
      h("p", { class: "faint" }, hasGames && `Games, and in brackets ${whose}.`),
      h("div", { class: "row foot engine" }, this.#sources()),
    ];
  }

  /** @param {Side} side @param {Row[]} rows @param {string | null} player */
  #table(side, rows, player) {
    const { viewer } = this;
    const { study, node } = viewer.state;
    const figure = (/** @type {string | number} */ text) => h("td", { class: "figure" }, text);
    const body = rows.map((row) => {
      const play = () => viewer.go((at) => (at === node ? study.play(node, [row.move]) : null));
      const rest = (/** @type {boolean} */ resting) => {
        this.#resting = resting ? row : null;
        viewer.redraw();
      };
      const title = row.same_as.length ? `Mirror images: ${row.same_as.join(" ")}` : "";
      const isMirrored = row.played_as.some((move) => move !== row.move);
      const tallies = player
        ? SIDES.map((own) =>
            tally(row[`as_${own}_games`], row[`as_${own}_won`], row[`as_${own}_lost`]),
          )
        : [tally(row.games, row.white_wins, row.black_wins)];
      return h(
        "tr",
        {},
        h(
          "th",
          { scope: "row" },
          button(row.move, play, { class: "turn", title, ...onRest(rest) }),
          isMirrored && h("small", { class: "played-as" }, `played as ${row.played_as.join(" ")}`),
        ),
        figure(row.score === null ? "–" : percent(share(side, row.score))),
        figure(row.margin === null ? "–" : signed(side, row.margin)),
        tallies.map(figure),
      );
    });
    const names = [
      "Chance",
      "Margin",
      ...(player ? ["As White", "As Black"] : ["Games (White–Black)"]),
    ];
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
        : h("small", {}, "Games in your studies, of"),
      player,
    ];
  }
}
