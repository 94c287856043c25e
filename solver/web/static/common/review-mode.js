// The panel of a reviewed game: its story and lessons, or the verdict of the turn on the board.

/** @import {Judgement, Line, Mode, Review, Scene} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
import { readAddress } from "./address.js";
import { mixTable, turnsTable } from "./candidates.js";
import { chanceBar } from "./chance.js";
import { button, h, iconButton, onRest } from "./dom.js";
import { badge, capital, percent, piece, share, SIDES } from "./words.js";

const FAULTS = { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" };

/** @param {Review} review */
export function lessonsOf({ lessons, turns }) {
  return lessons.flatMap(({ number, side }) =>
    turns[number - 1].filter((each) => each.side === side),
  );
}

/** The turn that the summary is shown beside. @param {Review} review */
function keyTurn(review) {
  return review.key_turn ?? review.decided_at ?? review.turns.length;
}

/** Buttons that show a judgement's lines. @param {Viewer} viewer @param {Line[]} lines */
export function lineButtons(viewer, lines) {
  return lines.map((line) => button(line.label, () => viewer.showLine(line), { class: "small" }));
}

/**
 * The panel while a line is on the board. All its figures are the line's own.
 * @param {Viewer} viewer @param {{line: Line, step: number}} aside
 */
export function linePanel(viewer, { line, step }) {
  const turns = line.steps.map(({ turn }, index) =>
    button([h("small", {}, index + 1), ` ${turn}`], () => viewer.showLine(line, index), {
      class: "move",
      "aria-current": index === step,
    }),
  );
  const to = (/** @type {number} */ index) => () => viewer.showLine(line, index);
  return [
    chanceBar(line.figures, line.basis),
    h("h2", {}, line.title),
    turns.length > 1 && h("div", { class: "line-steps" }, turns),
    h(
      "div",
      { class: "row" },
      turns.length > 1 && [
        iconButton("previous", "Previous step of the line", to(step - 1)),
        iconButton("next", "Next step of the line", to(step + 1)),
      ],
      button("Back to the game", () => viewer.showLine(null)),
    ),
  ];
}

/** @implements {Mode} */
export class ReviewMode {
  name = "review";
  /** The cells of the reason that the pointer rests on. @type {string[] | null} */
  #cells = null;

  /** Whether the summary stands in for the turn's verdict, or will once the board is there. */
  #summary = /** @type {"shown" | "due" | null} */ (null);
  #isNew = true;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  address() {
    return { summary: this.#summary ? "1" : "" };
  }

  showSummary() {
    const { study } = this.viewer.state;
    return this.viewer.go(() => {
      this.#summary = "due";
      return study.review && study.reviewed(keyTurn(study.review));
    });
  }

  /** @param {number} turn */
  #showTurn(turn) {
    return this.viewer.jump(this.viewer.state.study.reviewed(turn));
  }

  /** What else can be done with a review. @returns {Element[]} */
  actions() {
    return [];
  }

  update() {
    this.#cells = null;
    const { study, node } = this.viewer.state;
    this.#summary = this.#summary === "due" ? "shown" : null;
    if (this.#isNew && study.review && (!node.parent || readAddress().summary)) this.showSummary();
    this.#isNew = false;
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const { study, node } = this.viewer.state;
    const fault = study.judgements(node).find((each) => each.mark);
    return {
      overlays: study.isReviewed(node) ? study.review?.points[node.depth] : undefined,
      better: fault?.advice,
      cells: this.#cells ?? undefined,
    };
  }

  /** @returns {(Element | null | false)[]} */
  render() {
    const { viewer } = this;
    const { study, node, view } = viewer.state;
    const { review } = study;
    if (!review) return [];
    if (viewer.aside) return linePanel(viewer, viewer.aside);
    if (!node.parent || this.#summary === "shown") return this.#overview(review);
    if (!study.isReviewed(node)) {
      const back = () =>
        viewer.go((at) => at.path.findLast((each) => study.isReviewed(each)) ?? study.root);
      return [
        h("p", {}, "This position is not in the line that was reviewed."),
        h("div", { class: "row" }, button("Back to the game", back), this.actions()),
      ];
    }
    const weight = (/** @type {Judgement} */ each) =>
      each.guess || lessonsOf(review).includes(each) ? 2 : Number(each.mark !== "");
    const basis = `Chances at level ${review.level}`;
    return [
      chanceBar(review.points[node.depth], basis, view.winner !== null),
      ...study
        .judgements(node)
        .toSorted((a, b) => weight(b) - weight(a))
        .map((each) => this.#judgement(each, review)),
      h(
        "div",
        { class: "row foot" },
        button("Summary", () => this.showSummary(), { class: "small" }),
        this.#nextLesson(review),
        this.#mistakes().length > 0 &&
          button("Next mistake", () => this.onKey("m"), { class: "small" }),
      ),
    ];
  }

  /** @param {Review} review */
  #nextLesson(review) {
    const { node } = this.viewer.state;
    const turns = [...new Set(review.lessons.map((each) => each.number))];
    const next = turns[(turns.indexOf(node.depth) + 1) % turns.length];
    const go = () => this.#showTurn(next);
    return Boolean(next) && next !== node.depth && button("Next lesson", go, { class: "small" });
  }

  /** @param {Review} review */
  #overview(review) {
    const go = (/** @type {number} */ turn) => () => this.#showTurn(turn);
    const lessons = lessonsOf(review).map((each) => {
      const [before, after] = [each.best_score, each.score].map((s) =>
        percent(share(each.side, s)),
      );
      const label = [
        h(
          "span",
          {},
          piece(each.side),
          `Turn ${each.number}, ${capital(each.side)}: `,
          h("b", {}, each.move),
        ),
        h("small", {}, `${before} → ${after}`),
        badge(each),
      ];
      return h("li", {}, button(label, go(each.number)));
    });
    const guesses = review.turns.flat().filter((each) => each.guess);
    const named = new Set([keyTurn(review), ...guesses.map((each) => each.number)]);
    const links = [...named]
      .filter((turn) => turn && new RegExp(`turn,? ${turn}\\b`).test(review.headline))
      .flatMap((turn) => [" ", button(`Go to turn ${turn}`, go(turn), { class: "link" })]);
    return [
      h("p", { class: "headline summary" }, review.headline, links),
      lessons.length > 0 && h("h2", { class: "label" }, "Lessons, the most instructive first"),
      lessons.length > 0 && h("ol", { class: "lessons" }, lessons),
      h("div", { class: "row" }, this.actions()),
      h("p", { class: "faint" }, review.levels),
      h(
        "details",
        { "data-key": "faults" },
        h("summary", {}, "Faults and method"),
        faultTable(review),
        h(
          "p",
          { class: "faint" },
          `Searched with ${review.method}. Chances are estimates unless proven.`,
        ),
      ),
    ];
  }

  /** @param {Judgement} judgement @param {Review} review */
  #judgement(judgement, review) {
    const { number, side, move } = judgement;
    const isJoint = review.turns[number - 1].length > 1;
    const reasons = judgement.reasons.map(({ text, cells }) => {
      const point = (/** @type {boolean} */ resting) => {
        this.#cells = resting ? cells : null;
        this.viewer.redraw();
      };
      const pointing = {
        class: "points",
        tabindex: 0,
        ...onRest(point),
        onclick: () => point(true),
      };
      return h("span", cells.length ? pointing : {}, `${text} `);
    });
    const table = isJoint ? mixTable : turnsTable;
    return h(
      "article",
      { class: "judgement" },
      h(
        "h2",
        {},
        h("span", {}, piece(side), `${number}. ${capital(side)} played ${move}`),
        !judgement.sure &&
          h("small", { title: "A longer search might change the verdict" }, "unsure"),
        badge(judgement),
      ),
      judgement.guess && h("p", { class: "why" }, judgement.guess),
      reasons.length > 0 && h("p", { class: "why" }, reasons),
      h("div", { class: "row" }, lineButtons(this.viewer, judgement.lines)),
      h("p", { class: "faint" }, `${judgement.swing} ${judgement.findable}`),
      h(
        "details",
        { "data-key": side },
        h("summary", {}, "Best play and proofs"),
        h("p", { class: "faint" }, judgement.best_play),
        table(side, judgement.options, { played: move, title: `${capital(side)}'s options` }),
      ),
    );
  }

  #mistakes() {
    const judgements = this.viewer.state.study.review?.turns.flat() ?? [];
    const grave = judgements.filter((each) => ["mistake", "blunder"].includes(each.verdict));
    return grave.map((each) => each.number);
  }

  /** @param {string} key */
  onKey(key) {
    const { viewer } = this;
    const { study, node } = viewer.state;
    const mistakes = this.#mistakes();
    if (key === "m" && mistakes.length) {
      this.#showTurn(mistakes.find((turn) => turn > node.depth) ?? mistakes[0]);
    } else if (key === "v") {
      const lines = study.judgements(node).flatMap((each) => each.lines);
      viewer.showLine(lines[lines.findIndex((line) => line === viewer.aside?.line) + 1] ?? null);
    } else return false;
    return true;
  }
}

/** @param {Review} review */
function faultTable(review) {
  const all = review.turns.flat();
  const rows = Object.entries(FAULTS).map(([verdict, name]) => {
    const counts = SIDES.map(
      (side) => all.filter((j) => j.side === side && j.verdict === verdict).length,
    );
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      counts.map((count) => h("td", { class: "figure" }, count)),
    );
  });
  const sides = SIDES.map((side) => h("th", { scope: "col", class: "figure" }, capital(side)));
  const head = h("tr", {}, h("th", { scope: "col" }, `At level ${review.level}`), sides);
  return h("table", { class: "candidates" }, h("thead", {}, head), h("tbody", {}, rows));
}
