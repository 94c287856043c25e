// A game against the engine. Its move stays on the server until the person's is in.

/** @import {Node} from "../common/node.js" */
/** @import {Study} from "../common/study.js" */
/** @import {Mode, Scene, Side, StudyData} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { capital, other, piece, SIDES } from "../common/words.js";
import { LEVELS, menu } from "./forms.js";
import { complain } from "./notices.js";
import { call, job } from "./server.js";

const USUAL_LEVEL = 4;
const LEAST_PAUSE_MS = 300; // So that a person sees their own move land first.

/** @implements {Mode} */
export class PlayMode {
  name = "play";
  hidesReview = true;
  /** The turn that the engine was asked about. @type {{node: Node, ticket: Promise<any>} | null} */
  #asked = null;
  #hasCommitted = false;
  #stop = new AbortController();

  /** Whether the form for another game is shown while this one is in play. */
  #wantsAnother = false;
  /** After the game, the level for an even one. @type {number | "asked" | null} */
  #suggested = null;

  /**
   * @param {Viewer} viewer
   * @param {Study} study
   * @param {(game: StudyData) => void} begin Opens a new game, as a study of its own.
   * @param {() => void} review
   */
  constructor(viewer, study, begin, review) {
    this.viewer = viewer;
    this.study = study;
    this.begin = begin;
    this.review = review;
    /** The person's side and the engine's level in this game. @type {{side: Side, level: number}} */
    const { side, level } = study.data.play ?? { side: "white", level: USUAL_LEVEL };
    this.side = side;
    this.level = level;
    /** The same for the next game. */
    this.next = { side, level };
  }

  get isPlaying() {
    return this.study.isInPlay && !this.#wantsAnother;
  }

  update() {
    if (this.study.data.play && this.study.isFinished) this.#suggest();
    else this.#suggested = null;
    const { node, view } = this.viewer.state;
    if (this.#asked?.node === node) return;
    this.leave();
    const isEngines = view.movers.includes(other(this.side));
    // Looking back over the game does not make the engine play again.
    const isDue = view.movers.length > 1 || node === this.study.root.end;
    if (this.isPlaying && isEngines && isDue) this.#commit();
  }

  leave() {
    this.#stop.abort();
    this.#asked = null;
    this.#hasCommitted = false;
  }

  async #suggest() {
    if (this.#suggested) return;
    this.#suggested = "asked";
    const level = await call("next_level", this.study.line(this.study.root)).catch(complain);
    if (!level || this.#suggested !== "asked") return;
    this.#suggested = level;
    if (this.next.level === this.level) this.next.level = level;
    this.viewer.redraw();
  }

  async #commit() {
    const { viewer } = this;
    const { study, node, view } = viewer.state;
    const { signal } = (this.#stop = new AbortController());
    const asked = { place: study.place(node), side: other(this.side), level: this.level };
    const ticket = job("commit", asked, signal).catch(complain);
    this.#asked = { node, ticket };
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
    const sealed = await ticket;
    if (signal.aborted) return;
    if (sealed) this.#hasCommitted = true;
    else this.leave();
    viewer.redraw();
    if (!sealed || view.movers.length > 1) return;
    await pause;
    viewer.run(async () => {
      if (signal.aborted) return;
      const turn = await call("reveal", { ...sealed, answers: {} });
      await this.#play(turn, true);
    });
  }

  async submit() {
    const { viewer } = this;
    const { view } = viewer.state;
    if (!view.moves[this.side]) return;
    let { turn } = view;
    if (view.movers.length > 1) {
      if (!this.#asked) this.#commit();
      const sealed = await this.#asked?.ticket;
      if (!sealed) return;
      this.#asked = null;
      turn = await call("reveal", { ...sealed, answers: view.moves });
    }
    if (turn) await this.#play(turn, false);
  }

  /** Adds a turn to the game, and the result if it ends there. @param {string} turn @param {boolean} isReply */
  async #play(turn, isReply) {
    const { viewer, study } = this;
    const { node } = viewer.state;
    const place = { ...study.place(node), moves: [...node.moves, turn] };
    const { winner } = await viewer.source.view(place, {});
    const played = study.playInGame(node, turn, isReply);
    if (winner) study.finish(winner, null, winner === "draw" ? "Drawn" : `${capital(winner)} won`);
    await viewer.showPlayed(played);
  }

  #resign() {
    const winner = other(this.side);
    this.leave();
    this.viewer.go(() =>
      this.study.finish(winner, "resign", `${capital(winner)} won by resignation`),
    );
  }

  takeBack() {
    return this.viewer.takeBack([this.side]);
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const isOwn = this.isPlaying && this.viewer.state.view.movers.includes(this.side);
    return { sides: isOwn ? [this.side] : [], editable: this.isPlaying };
  }

  /** Starts a new game. The turns up to `from` are its opening. @param {Node} from */
  #begin(from) {
    const { side, level } = this.next;
    const [you, engine] = ["You", `Level ${level}`];
    this.begin({
      ...this.study.upTo(from),
      players: side === "white" ? { white: you, black: engine } : { white: engine, black: you },
      play: { side, level },
      result: null,
      date: new Date().toLocaleDateString("sv"), // Swedish dates are written as in ISO 8601.
      headers: {},
      opening_turns: from.depth,
    });
  }

  /** @param {boolean} wanted */
  #offerAnother(wanted) {
    this.#wantsAnother = wanted;
    this.leave();
    this.viewer.setMode(this);
  }

  render() {
    if (!this.isPlaying) return this.#form();
    const title = `You play ${capital(this.side)} against level ${this.level}`;
    return [
      h("h2", {}, h("span", {}, piece(this.side), title)),
      h("p", { class: "headline", role: "status" }, this.#status()),
      h(
        "div",
        { class: "row foot", "data-key": "playing" },
        button("Review this game", this.review),
        button("Resign", () => this.#resign()),
        button("New game", () => this.#offerAnother(true)),
      ),
    ];
  }

  #status() {
    const { winner, movers } = this.viewer.state.view;
    if (winner) return "This line is over.";
    if (movers.length > 1) {
      return this.#hasCommitted
        ? "The engine has sealed its move. Now yours."
        : "The engine is choosing its move…";
    }
    if (movers.includes(this.side)) return "Your move.";
    return this.#asked ? "The engine is thinking…" : "The engine's turn.";
  }

  #outcome() {
    const { winner, cause } = this.study.data.result ?? {};
    if (winner === "draw") return "A draw.";
    if (winner === this.side) return "You won.";
    return cause === "resign" ? "You resigned." : "The engine won.";
  }

  #form() {
    const { study, next } = this;
    const { node, view } = this.viewer.state;
    const isOver = Boolean(study.data.play) && study.isFinished;
    const opening = study.root.end.path[study.data.opening_turns - 1] ?? study.root;
    const start = study.data.play ? opening : study.root;
    const sides = SIDES.map((side) => [side, capital(side)]);
    const chooseSide = (/** @type {string} */ side) => (next.side = /** @type {Side} */ (side));
    const isAdvised = typeof this.#suggested === "number";
    const advice = isAdvised && ` For an even game, try level ${this.#suggested}.`;
    const isElsewhere = node !== start && !view.winner;
    const fromStart = button(isOver ? "Play again" : "Start the game", () => this.#begin(start), {
      class: isOver || !isElsewhere ? "primary" : null,
      disabled: node === start && view.winner !== null,
    });
    return [
      isOver
        ? h("p", { class: "headline", role: "status" }, this.#outcome(), advice)
        : h("p", {}, "Play the engine, with its analysis hidden. A beginner can beat level 1."),
      h(
        "div",
        { class: "row", "data-key": `opponent ${isAdvised}` },
        menu("Your side", sides, next.side, chooseSide),
        menu("Level", LEVELS, String(next.level), (level) => (next.level = Number(level))),
      ),
      h(
        "div",
        { class: "row foot" },
        isElsewhere &&
          button("Play from here", () => this.#begin(node), { class: isOver ? null : "primary" }),
        fromStart,
        isOver && study.root.end.depth > 0 && button("Review this game", this.review),
        study.isInPlay && button("Back to the game", () => this.#offerAnother(false)),
      ),
    ];
  }
}
