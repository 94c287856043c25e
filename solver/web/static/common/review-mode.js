// The panel of a reviewed game: its story and lessons at the start, and then each turn's verdict.

/** @import {Judgement, Line, Mode, Review, Scene} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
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

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** What else can be done with a review. @returns {Element[]} */
  actions() {
    return [];
  }

  update() {
    this.#cells = null;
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
    if (!node.parent) return this.#overview(review);
    if (!study.isReviewed(node)) {
      const back = () =>
        viewer.go((at) => at.path.findLast((each) => study.isReviewed(each)) ?? study.root);
      return [
        h("p", {}, "This position is not in the line that was reviewed."),
        h("div", { class: "row" }, button("Back to the game", back), this.actions()),
      ];
    }
    const weight = (/** @type {Judgement} */ each) =>
      lessonsOf(review).includes(each) ? 2 : Number(each.mark !== "");
    const basis = `Practical chances, at level ${review.level}`;
    return [
      chanceBar(review.points[node.depth], basis, view.winner !== null),
      ...study
        .judgements(node)
        .toSorted((a, b) => weight(b) - weight(a))
        .map((each) => this.#judgement(each, review)),
      h(
        "div",
        { class: "row foot" },
        button("Summary", () => viewer.jump(study.root), { class: "small" }),
        this.#nextLesson(review),
        this.#mistakes().length > 0 &&
          button("Next mistake", () => this.onKey("m"), { class: "small" }),
      ),
    ];
  }

  /** @param {Review} review */
  #nextLesson(review) {
    const { study, node } = this.viewer.state;
    const turns = [...new Set(review.lessons.map((each) => each.number))];
    const next = turns[(turns.indexOf(node.depth) + 1) % turns.length];
    const go = () => this.viewer.jump(study.reviewed(next));
    return Boolean(next) && next !== node.depth && button("Next lesson", go, { class: "small" });
  }

  /** @param {Review} review */
  #overview(review) {
    const { viewer } = this;
    const go = (/** @type {number} */ turn) => () => viewer.jump(viewer.state.study.reviewed(turn));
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
        each.only_by_best_play ? h("span", { class: "badge" }, "Best play") : badge(each),
      ];
      return h("li", {}, button(label, go(each.number)));
    });
    const decided = review.decided_at;
    return [
      h(
        "p",
        { class: "headline summary" },
        `${review.headline} `,
        decided !== null && button(`Go to turn ${decided}`, go(decided), { class: "link" }),
      ),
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
    const explained = [
      reasons.length > 0 && h("p", { class: "why" }, reasons),
      h("div", { class: "row" }, lineButtons(this.viewer, judgement.lines)),
    ];
    // What only best play minds stays folded away, unless it is one of the lessons.
    const isSubtle = judgement.only_by_best_play !== null;
    const isLesson = isSubtle && lessonsOf(review).includes(judgement);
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
      !isSubtle && explained,
      h("p", { class: "faint" }, `${judgement.swing} ${isSubtle ? "" : judgement.findable}`),
      h(
        "details",
        { "data-key": `${side} ${isLesson && number}`, open: isLesson },
        h(
          "summary",
          {},
          isSubtle ? `With best play: ${judgement.only_by_best_play}` : "Best play and proofs",
        ),
        h("p", { class: "faint" }, `${judgement.best_play} ${isSubtle ? judgement.findable : ""}`),
        isSubtle && explained,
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
      viewer.jump(study.reviewed(mistakes.find((turn) => turn > node.depth) ?? mistakes[0]));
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
