// The lessons of a review as puzzles: try a move, hear how good it is, and ask for the answer.

/** @import {Judgement, Mode, Review, Scene} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { lessonsOf, lineButtons, linePanel } from "../common/review-mode.js";
import { capital, percent, piece, share } from "../common/words.js";
import { complain } from "./notices.js";
import { job } from "./server.js";

/** @implements {Mode} */
export class PracticeMode {
  name = "practice";
  hidesReview = true;
  /** @type {Judgement | "judging" | null} */
  #attempt = null;
  #showsAnswer = false;
  #stop = new AbortController();

  /** @param {Viewer} viewer @param {Review} review @param {number} index @param {() => void} finish */
  constructor(viewer, review, index, finish) {
    this.viewer = viewer;
    this.review = review;
    this.lessons = lessonsOf(review);
    this.index = index in this.lessons ? index : 0;
    this.finish = finish;
  }

  get #lesson() {
    return this.lessons[this.index];
  }

  get #isThere() {
    const { study, node } = this.viewer.state;
    return study.isReviewed(node) && node.depth === this.#lesson.number - 1;
  }

  address() {
    return { lesson: String(this.index + 1) };
  }

  /** Sets a lesson's position up. @param {number} index */
  pose(index = this.index, showsAnswer = false) {
    const { viewer } = this;
    return viewer.run(async () => {
      [this.index, this.#showsAnswer] = [index, showsAnswer];
      await viewer.show(viewer.state.study.reviewed(this.#lesson.number - 1));
      viewer.showBoard();
    });
  }

  update() {
    this.leave();
    this.#attempt = null;
  }

  leave() {
    this.#stop.abort();
  }

  async submit() {
    const { viewer } = this;
    const { study, node, view } = viewer.state;
    const lesson = this.#lesson;
    const move = view.moves[lesson.side];
    if (!move) return;
    this.leave();
    const { signal } = (this.#stop = new AbortController());
    const chance = percent(share(lesson.side, lesson.best_score));
    const comment = `${move} is the answer. ${capital(lesson.side)}'s chance is ${chance}.`;
    const answer = { ...lesson, move, comment, mark: "" };
    // The review has spoken on these two, and a shorter search must not contradict it.
    this.#attempt = move === lesson.advice ? answer : move === lesson.move ? lesson : "judging";
    viewer.render();
    if (this.#attempt !== "judging") return;
    const asked = {
      place: study.place(node),
      draft: { [lesson.side]: move },
      level: this.review.level,
      rival: lesson.advice,
    };
    job("judge", asked, signal)
      .catch(complain)
      .then((judgement) => {
        if (signal.aborted) return;
        this.#attempt = judgement ?? null;
        viewer.redraw();
      });
  }

  /** @returns {Partial<Scene>} */
  scene() {
    if (!this.#isThere) return {};
    const { side, advice } = this.#lesson;
    return { sides: [side], better: this.#showsAnswer ? advice : undefined };
  }

  render() {
    const { viewer } = this;
    if (viewer.aside) return linePanel(viewer, viewer.aside);
    const lesson = this.#lesson;
    const title = `Lesson ${this.index + 1} of ${this.lessons.length}: turn ${lesson.number}`;
    const head = h("h2", {}, h("span", {}, piece(lesson.side), title));
    if (!this.#isThere)
      return [
        head,
        h(
          "div",
          { class: "row" },
          button("Back to the lesson", () => this.pose()),
        ),
      ];
    const attempt = this.#attempt;
    const isDone = this.#showsAnswer || (attempt instanceof Object && !attempt.mark);
    const isLast = this.index + 1 === this.lessons.length;
    const next = isLast ? this.finish : () => this.pose(this.index + 1);
    const said = attempt === "judging" ? "Judging…" : attempt && feedback(attempt, lesson);
    return [
      head,
      h("p", {}, `${capital(lesson.side)} played ${lesson.move} here. Find a better move.`),
      h("div", { class: "feedback", role: "status" }, said),
      this.#showsAnswer && this.#answer(),
      h(
        "div",
        { class: "row foot", "data-key": "actions" },
        attempt && button("Try again", () => this.pose()),
        !this.#showsAnswer && button("Show the answer", () => this.pose(this.index, true)),
        button(isLast ? "Finish" : "Next lesson", next, { class: isDone ? "primary" : null }),
      ),
    ];
  }

  #answer() {
    const { advice, move, reasons, lines } = this.#lesson;
    const why = reasons.map((each) => each.text).join(" ");
    return h(
      "div",
      { class: "judgement answer" },
      h("h2", {}, `The answer is ${advice}`),
      why && h("p", { class: "why" }, `What was wrong with ${move}? ${why}`),
      h("div", { class: "row" }, lineButtons(this.viewer, lines)),
    );
  }
}

/**
 * It gives no reasons, since those would give the answer away.
 * @param {Judgement} attempt @param {Judgement} lesson
 */
function feedback(attempt, lesson) {
  const praise = !attempt.mark ? "Well found." : "There is better.";
  return [
    h("h2", {}, attempt.move === lesson.move ? "That is the move from the game." : praise),
    h("p", {}, attempt.comment),
  ];
}
