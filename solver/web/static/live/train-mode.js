// The Train tab: puzzles and past lessons. Each is a study of its own, which is not stored.

/** @import {Node} from "../common/node.js" */
/** @import {Mode, Scene, Side, StudyData} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h, patch, segmented } from "../common/dom.js";
import { beginRequest, openDialog } from "../common/page.js";
import { Study } from "../common/study.js";
import { capital, piece } from "../common/words.js";
import { complain } from "./notices.js";
import { call } from "./server.js";

/**
 * @typedef {object} Exercise
 * @property {string} key
 * @property {number} showing How often it was tried before.
 * @property {"puzzle" | "lesson"} kind
 * @property {StudyData} study
 * @property {Side} side
 * @property {number} level
 * @property {string | null} played
 * @property {number} due How many missed exercises are waiting.
 * @property {number} player_level
 */
/** @typedef {{outcome: "wrong" | "going on" | "solved", text: string, turns: string[]}} Response */

const REPLY_PAUSE_MS = 400; // So that a person sees their own move land first.
const HEADINGS = { wrong: "Not that one.", "going on": "Right so far.", solved: "Solved." };

/** @implements {Mode} */
export class TrainMode {
  name = "train";
  hidesReview = true;
  /** @type {Exercise | null} */
  #exercise = null;
  /** Where a move is wanted. @type {Node | null} */
  #asked = null;
  /** @type {Response | null} */
  #response = null;
  #gaveUp = false;
  #hasBegun = false;

  /** @param {Viewer} viewer @param {(study: StudyData) => void} analyse */
  constructor(viewer, analyse) {
    this.viewer = viewer;
    this.analyse = analyse;
  }

  update() {
    if (!this.#hasBegun) this.#next();
    this.#hasBegun = true;
  }

  #next() {
    const { viewer } = this;
    return viewer.run(async () => {
      if (viewer.mode !== this) return;
      const exercise = await call("train_next");
      const study = new Study(exercise.study);
      [this.#exercise, this.#asked, this.#response] = [exercise, study.root, null];
      this.#gaveUp = false;
      await viewer.open(study, study.root, this);
      call("train_restock").catch(() => {}); // The next exercise would only take longer.
    });
  }

  get #isThere() {
    return this.viewer.state.node === this.#asked && this.#response?.outcome !== "solved";
  }

  async submit() {
    const move = this.#exercise && this.viewer.state.view.moves[this.#exercise.side];
    if (move && this.#isThere) await this.#ask(move);
  }

  /** Only for use inside `run`. Without a move, it asks for the answer. @param {string | null} move */
  async #ask(move) {
    const { viewer } = this;
    const [from, exercise] = [this.#asked, this.#exercise];
    if (!from || !exercise || this.#response?.outcome === "solved") return;
    const { key, showing } = exercise;
    /** @type {Response} */
    const response = await call("train_try", { key, showing, moves: from.moves, move });
    const line = viewer.state.study.play(from, response.turns).path.slice(from.depth);
    [this.#response, this.#gaveUp] = [response, move === null];
    if (response.outcome === "going on") this.#asked = line[1];
    if (line[0]) await viewer.show(line[0]);
    else viewer.render();
    if (!move || !line[1]) return;
    await new Promise((resolve) => setTimeout(resolve, REPLY_PAUSE_MS));
    await viewer.show(line[1]);
  }

  takeBack() {
    if (this.#response?.outcome === "wrong") this.#response = null;
    return this.viewer.show(this.#asked ?? this.viewer.state.node);
  }

  /** @returns {Partial<Scene>} */
  scene() {
    return { sides: this.#exercise && this.#isThere ? [this.#exercise.side] : [] };
  }

  async #showProgress() {
    const isWanted = beginRequest();
    const charts = await progressCharts();
    if (isWanted() && this.viewer.mode === this) openDialog("Progress", charts);
  }

  render() {
    const { viewer } = this;
    const [exercise, response] = [this.#exercise, this.#response];
    if (!exercise) return [h("p", { role: "status" }, "Finding a puzzle…")];
    const { kind, side, level, played, showing, due } = exercise;
    const isDone = response?.outcome === "solved";
    const task =
      kind === "puzzle"
        ? `${capital(side)} to play and win`
        : `Find a better move than ${capital(side)}'s ${played}`;
    const facts = [
      kind === "puzzle" ? `A level ${level} puzzle.` : "From one of your games.",
      showing > 0 && `You missed it before${due > 1 ? `, and ${due - 1} more are due` : ""}.`,
      `Your level in puzzles is ${exercise.player_level.toFixed(1)}.`,
    ];
    const heading = response && (this.#gaveUp ? "The answer" : HEADINGS[response.outcome]);
    const back = response?.outcome === "wrong" ? "Try again" : "Back to the position";
    const analyse = () => this.analyse(viewer.state.study.toJSON());
    return [
      h(
        "div",
        { class: "feedback", role: "status" },
        response ? [h("h2", {}, heading), h("p", {}, response.text)] : null,
      ),
      !isDone && h("h2", {}, h("span", {}, piece(side), task)),
      h(
        "p",
        { class: "faint" },
        `${facts.filter(Boolean).join(" ")} `,
        button("Progress", () => this.#showProgress().catch(complain), { class: "link" }),
      ),
      h(
        "div",
        { class: "row foot", "data-key": `actions ${isDone}` },
        isDone
          ? [
              button("Next", () => this.#next(), { class: "primary" }),
              button("Analyse it", analyse),
            ]
          : [
              !this.#isThere &&
                button(back, () => viewer.run(() => this.takeBack()), { class: "primary" }),
              button("Show the answer", () => viewer.run(() => this.#ask(null))),
            ],
      ),
    ];
  }
}

async function progressCharts() {
  const body = h("div", { class: "progress" });
  let chosen = "";
  /** @param {string} by */
  async function show(by) {
    chosen = by;
    /** @type {string[]} */
    const pictures = await call("progress", { by });
    if (by !== chosen) return;
    const images = pictures.map((picture) =>
      h("img", {
        src: `data:image/svg+xml,${encodeURIComponent(picture)}`,
        alt: `Losses, results and faults, by ${by}`,
        style: "width: 100%; margin-top: 8px",
      }),
    );
    /** @type {[string, string][]} */
    const periods = [
      ["month", "By month"],
      ["game", "By game"],
    ];
    const menu = segmented("Period", periods, by, (period) => show(period).catch(complain));
    const none = h("p", {}, "Review your games, and their progress will show here.");
    patch(body, images.length ? [menu, ...images] : [none]);
  }
  await show("month");
  return body;
}
