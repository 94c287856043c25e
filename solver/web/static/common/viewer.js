// The board with its moves, graph and panel. The report and the live page are both one of these.

/** @import {Draft, DraftChange, Line, Mode, Rules, Side, Source, Stage, View} from "./types.js" */
/** @import {Node} from "./node.js" */
/** @import {Study} from "./study.js" */
import { GAMES } from "../games/index.js";
import { h, iconButton, patch, reveal } from "./dom.js";
import { graph } from "./graph.js";
import { moveList } from "./move-list.js";
import { capital, result } from "./words.js";

/**
 * @typedef {object} State What is on the board. It is replaced whole, so its parts always agree.
 * @property {Study} study
 * @property {Rules} rules
 * @property {Stage} stage
 * @property {boolean} blackStarts
 * @property {Node} node
 * @property {Draft} draft
 * @property {View} view
 */

export class Viewer {
  /** @type {State | undefined} */
  #state;
  #queue = Promise.resolve();
  /** How each turn that was made by hand came about. @type {WeakMap<Node, Draft>} */
  #drafts = new WeakMap();
  #isDrawing = false;
  #side;
  #series = "practical";
  /** @type {Mode} */
  mode = { name: "", render: () => [], scene: () => ({}) };
  /** A line that is shown in place of the position. @type {{line: Line, step: number} | null} */
  aside = null;
  /** Hears that all has been drawn. */
  onRender = () => {};
  /** Hears that a turn was tried from a review. */
  onTry = () => {};
  /** @type {(error: unknown) => void} */
  onError = reportError;

  parts = {
    stage: h("section", { class: "stage", "aria-label": "Board" }),
    controls: h("nav", { class: "controls", "aria-label": "Turns" }),
    tabs: h("div", { class: "tabs" }),
    panel: h("div", { class: "panel" }),
    graph: h("section", { class: "graph", "aria-label": "Graph" }),
    moves: h("div", { class: "moves", role: "group", "aria-label": "Moves" }),
    tools: h("div", { class: "tools" }),
    status: h("p", { class: "unseen", role: "status" }),
  };

  /** @param {Source} source @param {boolean} editable */
  constructor(source, editable) {
    this.source = source;
    this.editable = editable;
    const { stage, controls, tabs, panel, graph, moves, tools, status } = this.parts;
    this.#side = h(
      "div",
      { class: "side" },
      controls,
      h("section", { class: "card main" }, tabs, panel),
      h("section", { class: "card game" }, graph, moves, tools),
    );
    this.element = h("main", { class: "viewer" }, stage, this.#side, status);
  }

  get isOpen() {
    return this.#state !== undefined;
  }

  get state() {
    if (!this.#state) throw new Error("no game is open");
    return this.#state;
  }

  /**
   * Runs actions one after another, so that quick clicks each see the last one's result.
   * @param {() => unknown} action
   */
  run(action) {
    this.#queue = this.#queue.then(action).then(() => {}, this.onError);
    return this.#queue;
  }

  /** @param {Study} study @param {Node} node @param {Mode} mode @param {Draft} draft */
  async open(study, node, mode, draft = {}) {
    const [rules, start, view] = await Promise.all([
      this.source.rules(study.data.game),
      this.source.view(study.place(study.root), {}),
      this.source.view(study.place(node), draft),
    ]);
    this.#state?.stage.close();
    const stage = new GAMES[rules.name].Stage(rules, {
      edit: (change) => this.run(() => this.#edit(change)),
      submit: () => this.run(() => this.mode.submit?.()),
      submitOrEdit: (change) =>
        this.run(() => (this.state.view.turn ? this.mode.submit?.() : this.#edit(change))),
      takeBack: (shorten) =>
        this.run(() =>
          Object.keys(this.state.draft).length ? this.#edit(shorten) : this.mode.takeBack?.(),
        ),
      redraw: () => this.redraw(),
      tryBetter: () => this.run(() => this.#tryBetter()),
    });
    const blackStarts = start.movers[0] === "black";
    this.#state = { study, rules, stage, blackStarts, node, draft, view };
    this.element.dataset.game = rules.name;
    this.setMode(mode);
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.mode.leave?.();
    this.mode = mode;
    this.#changed();
  }

  /** Only for use inside `run`. @param {Node} node @param {Draft} draft */
  async show(node, draft = {}) {
    const view = await this.source.view(this.state.study.place(node), draft);
    const hasMoved = node !== this.state.node;
    this.#state = { ...this.state, node, draft, view };
    this.#changed();
    if (hasMoved) this.#announce();
  }

  /** @param {(node: Node) => Node | null | undefined} target */
  go(target) {
    return this.run(() => {
      const node = target(this.state.node);
      return node && this.show(node);
    });
  }

  /** Goes to a turn that was chosen far from the board, and brings both into view. @param {Node} node */
  async jump(node) {
    await this.go(() => node);
    this.showBoard();
  }

  /** Scrolls back to the words about the board, and among them to whatever answers the last tap. */
  showBoard() {
    const { panel } = this.parts;
    panel.scrollTop = this.#side.scrollTop = 0;
    if (document.documentElement.scrollTop > 0) panel.scrollIntoView({ block: "nearest" });
    // Of a long answer, the start matters most, so it is scrolled to last.
    const answer = this.#answer;
    for (const part of [answer?.querySelector(".why"), answer?.firstElementChild ?? answer])
      part?.scrollIntoView({ block: "nearest" });
  }

  get #answer() {
    const { panel } = this.parts;
    return panel.querySelector(".feedback:not(:empty)") ?? panel.querySelector(".judgement");
  }

  /** @param {Line | null} line */
  showLine(line, step = 0) {
    this.aside = line && { line, step: Math.max(0, Math.min(step, line.steps.length - 1)) };
    this.redraw();
    this.showBoard();
  }

  /** @param {DraftChange} change */
  async #edit(change) {
    const { study, node, draft, view } = this.state;
    const changed = this.mode.scene().sides?.length ? change(draft, view) : null;
    if (!changed) return;
    const drafted = await this.source.view(study.place(node), changed);
    this.#state = { ...this.state, draft: changed, view: drafted };
    if (drafted.complete) await this.mode.submit?.();
    else this.#changed();
  }

  /** Plays the turn that the draft has become. */
  async playDraft() {
    const { study, node, view } = this.state;
    if (view.turn) await this.showPlayed(study.play(node, [view.turn]));
  }

  /** Shows the node that the draft has led to. Taking it back returns to the draft. @param {Node} node */
  showPlayed(node) {
    this.#drafts.set(node, this.state.draft);
    return this.show(node);
  }

  /** Plays the turn that a review prefers to the last one. A report shows its line instead. */
  async #tryBetter() {
    const { study, node } = this.state;
    const { better } = this.mode.scene();
    if (!better || !node.parent) return;
    const lines = study.judgements(node).flatMap((each) => each.lines);
    if (!this.editable)
      return this.showLine(lines.find((l) => l.steps[0]?.turn === better) ?? null);
    await this.show(study.play(node.parent, [better]));
    this.onTry();
  }

  /** Goes back to before the last action of one of `sides`. It deletes nothing. @param {Side[]} sides */
  async takeBack(sides) {
    const { study, stage, node } = this.state;
    for (let taken = node; taken.parent; taken = taken.parent) {
      const { movers } = await this.source.view(study.place(taken.parent), {});
      if (movers.some((side) => sides.includes(side)))
        return this.show(taken.parent, stage.reopen(this.#drafts.get(taken) ?? {}));
    }
  }

  #changed() {
    this.aside = null;
    this.mode.update?.();
    this.render();
    // Scrolling needs the layout, and to ask for that now would hold up the engine's answer.
    requestAnimationFrame(() => {
      const { moves, tools } = this.parts;
      if (!tools.matches(":hover, :focus-within")) this.showBoard();
      reveal(moves, moves.querySelector("[aria-current=true]") ?? moves.firstElementChild);
    });
  }

  #announce() {
    const { study, node, view } = this.state;
    const verdicts = (this.mode.hidesReview ? [] : study.judgements(node)).map(
      (each) => `${capital(each.side)}: ${each.verdict}. `,
    );
    const next = view.winner
      ? result(view.winner)
      : `${view.movers.map(capital).join(" and ")} to move`;
    const turn = node.parent ? `Turn ${node.depth}: ${node.turn}` : "The start";
    this.parts.status.textContent = `${turn}. ${verdicts.join("")}${next}.`;
  }

  render() {
    const { study, node, blackStarts } = this.state;
    const review = this.mode.hidesReview ? null : study.review;
    const choose = (/** @type {Node} */ chosen) => this.jump(chosen);
    patch(
      this.parts.moves,
      moveList(study, node, { choose, showsVerdicts: !!review, blackStarts }),
    );
    const drawn =
      review &&
      graph(review, study.isReviewed(node) ? node.depth : null, {
        series: this.#series,
        show: (series) => {
          this.#series = series;
          this.render();
        },
        choose: (turn) => this.jump(study.reviewed(turn)),
      });
    patch(this.parts.graph, drawn ?? []);
    this.redraw();
    this.onRender();
  }

  /** The buttons that step through the game, or through the line that is shown in its place. */
  #controls() {
    const { node } = this.state;
    const { line, step = 0 } = this.aside ?? {};
    const atStart = { "aria-disabled": !line && !node.parent };
    const atEnd = { "aria-disabled": line ? step > 0 && !line.steps[step + 1] : node === node.end };
    const counter = line
      ? `Line: ${step + 1} of ${line.steps.length}`
      : `Turn ${node.depth} of ${node.end.depth}`;
    const press = (/** @type {string} */ key) => () => this.#onLineKey(key) || this.#onTurnKey(key);
    return [
      iconButton("first", "Start", press("Home"), atStart),
      iconButton("previous", "Previous turn", press("ArrowLeft"), atStart),
      h("span", { class: "counter" }, counter),
      iconButton("next", "Next turn", press("ArrowRight"), atEnd),
      iconButton("last", "End", press("End"), atEnd),
    ];
  }

  /** Draws what may change while the position stays: the board and the panel. */
  redraw() {
    // Removing an element that has the focus calls its handlers, which may ask for another drawing.
    if (this.#isDrawing) return queueMicrotask(() => this.redraw());
    this.#isDrawing = true;
    try {
      this.#draw();
    } finally {
      this.#isDrawing = false;
    }
  }

  #draw() {
    const { study, stage, draft, view } = this.state;
    const always = {
      players: study.data.players,
      editable: this.editable,
      sides: [],
      numbered: [],
    };
    const steps = this.aside?.line.steps.slice(0, this.aside.step + 1) ?? [];
    const last = steps.at(-1);
    const scene = last
      ? {
          ...always,
          editable: false,
          view: last.view,
          draft: {},
          numbered: steps.map((step) => step.turn),
        }
      : { ...always, view, draft, looksBack: this.mode.name === "review", ...this.mode.scene() };
    const drawn = stage.render(scene);
    if (drawn) patch(this.parts.stage, [drawn]);
    const said = this.#answer?.textContent;
    patch(this.parts.panel, this.mode.render());
    if (this.#answer?.matches(".feedback") && this.#answer.textContent !== said)
      requestAnimationFrame(() => this.showBoard());
    patch(this.parts.controls, this.#controls());
  }

  /** Returns whether the key was used. @param {string} key Like `ArrowUp` or `Shift+ArrowUp`. */
  onKey(key) {
    const { mode, state } = this;
    return (
      this.#onLineKey(key) || mode.onKey?.(key) || state.stage.onKey(key) || this.#onTurnKey(key)
    );
  }

  /** @param {string} key */
  #onTurnKey(key) {
    /** @type {Record<string, (node: Node) => Node | null | undefined>} */
    const targets = {
      ArrowLeft: (node) => node.parent,
      ArrowRight: (node) => node.children[0],
      ArrowUp: (node) => neighbour(node, -1),
      ArrowDown: (node) => neighbour(node, 1),
      Home: () => this.state.study.root,
      End: (node) => node.end,
    };
    const target = targets[key.replace("Shift+", "")];
    if (target) this.go(target);
    return Boolean(target);
  }

  /** @param {string} key */
  #onLineKey(key) {
    if (!this.aside) return false;
    const { line, step } = this.aside;
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, End: Infinity }[key];
    if (key === "Escape" || (key === "ArrowLeft" && !step)) this.showLine(null);
    else if (by && line.steps.length > 1) this.showLine(line, step + by);
    else if (key === "ArrowRight")
      this.state.stage.onKey("ArrowDown"); // One turn has only its replay.
    else return false;
    return true;
  }
}

/** The next alternative at the nearest turn that has any. @param {Node} node @param {number} by */
function neighbour(node, by) {
  const fork = node.path.findLast((each) => each.siblings.length > 1);
  return fork?.siblings.at((fork.siblings.indexOf(fork) + by) % fork.siblings.length);
}
