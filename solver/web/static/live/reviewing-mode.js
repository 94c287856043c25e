// The review's panel on the live board, where a review can also be made.

/** @import {Scene} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { ReviewMode } from "../common/review-mode.js";
import { counted, SIDES } from "../common/words.js";
import { LEVELS, menu } from "./forms.js";
import { complain } from "./notices.js";
import { job } from "./server.js";

/** Seconds a turn. */
const SEARCHES = [
  ["0.03", "Quick"],
  ["0.25", "Usual"],
  ["1", "Deep"],
];

export class ReviewingMode extends ReviewMode {
  /** From 0 to 1, while a review is being made. @type {number | null} */
  #progress = null;
  #wantsAnother = false;
  #stop = new AbortController();
  #settings = { level: "", learner: "", seconds: "0.25" };

  /** @param {Viewer} viewer @param {(mode: string) => void} switchTo */
  constructor(viewer, switchTo) {
    super(viewer);
    this.switchTo = switchTo;
  }

  get isBusy() {
    return this.#progress !== null;
  }

  actions() {
    const again = button("Review again", () => this.#offerAnother(true));
    const practise = button("Practise the lessons", () => this.switchTo("practice"), {
      class: "primary",
    });
    return this.viewer.state.study.review?.lessons.length ? [practise, again] : [again];
  }

  /** @param {boolean} wanted */
  #offerAnother(wanted) {
    this.#wantsAnother = wanted;
    this.viewer.redraw();
  }

  /** A move on the board asks "what if?", which is for the analysis to answer. */
  update() {
    super.update();
    if (Object.keys(this.viewer.state.draft).length) this.switchTo("analyse");
  }

  async submit() {
    await this.viewer.playDraft();
    this.switchTo("analyse");
  }

  leave() {
    this.#stop.abort();
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const { movers } = this.viewer.state.view;
    const sides = this.isBusy || movers.length > 1 ? [] : movers;
    return { ...super.scene(), sides, editable: false };
  }

  /** Reviews the line through the position on the board. @param {string} learner */
  async begin(learner = this.#settings.learner) {
    const { viewer } = this;
    const { study, node } = viewer.state;
    const { level, seconds } = this.#settings;
    const asked = {
      study: study.line(node),
      level: Number(level) || null,
      learner: learner || null,
      seconds: Number(seconds),
    };
    const { signal } = (this.#stop = new AbortController());
    this.#progress = 0;
    viewer.render();
    const last = await job("review", asked, signal, ({ progress = 1 }) => {
      this.#progress = progress;
      viewer.redraw();
    }).catch(complain);
    this.#progress = null;
    if (!last?.review) return viewer.render();
    this.#wantsAnother = false;
    study.review = last.review;
    await this.showSummary();
  }

  render() {
    const { study } = this.viewer.state;
    if (this.#progress === null)
      return study.review && !this.#wantsAnother ? super.render() : this.#form();
    return [
      h("h2", {}, `Reviewing… ${Math.floor(100 * this.#progress)}%`),
      h("progress", { value: this.#progress, "aria-label": "Review" }),
      h(
        "div",
        { class: "row" },
        button("Cancel", () => this.leave()),
      ),
    ];
  }

  /** @param {"level" | "learner" | "seconds"} name @param {string} label @param {string[][]} choices */
  #setting(name, label, choices) {
    return menu(label, choices, this.#settings[name], (value) => (this.#settings[name] = value));
  }

  #form() {
    const { study, node } = this.viewer.state;
    const turns = node.end.depth;
    if (!turns)
      return [h("p", {}, "There is nothing to review yet. Play some moves, or open a game.")];
    const learners = SIDES.map((side) => [side, study.data.players[side]]);
    return [
      h("p", {}, "A review finds where the game turned, and the few moves to learn from."),
      h(
        "div",
        { class: "row", "data-key": "settings" },
        this.#setting("learner", "Lessons for", [["", "Both sides"], ...learners]),
        this.#setting("level", "Chances at", [["", "The players' level"], ...LEVELS]),
        this.#setting("seconds", "Search", SEARCHES),
      ),
      h(
        "div",
        { class: "row" },
        button(`Review ${counted(turns, "turn")}`, () => this.begin(), { class: "primary" }),
        study.review && button("Keep the last review", () => this.#offerAnother(false)),
      ),
    ];
  }
}
