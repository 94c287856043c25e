// A game against the engine. Its move stays on the server until the person's is in.

/** @import {Node} from "../common/study.js" */
/** @import {Mode, Scene, Side} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { capital, other, piece, SIDES } from "../common/words.js";
import { LEVELS, menu } from "./forms.js";
import { complain } from "./notices.js";
import { call, job } from "./server.js";

const LEAST_PAUSE_MS = 300; // So that a person sees their own move land first.

/** @implements {Mode} */
export class PlayMode {
  name = "play";
  hidesReview = true;
  /** The turn that the engine was asked about. @type {{node: Node, ticket: Promise<any>} | null} */
  #asked = null;
  #hasCommitted = false;
  #isAnswering = false;
  #stop = new AbortController();

  /**
   * @param {Viewer} viewer
   * @param {Record<string, string>} address With a side, the game is under way.
   * @param {() => void} review
   */
  constructor(viewer, { side, level }, review) {
    this.viewer = viewer;
    this.isPlaying = side === "white" || side === "black";
    /** The person's. @type {Side} */
    this.side = side === "black" ? "black" : "white";
    this.level = LEVELS.some(([value]) => value === level) ? level : "4";
    this.review = review;
  }

  address() {
    return { side: this.isPlaying ? this.side : "", level: this.level };
  }

  update() {
    const { node, view } = this.viewer.state;
    if (this.#asked?.node === node) return;
    this.leave();
    const isEngines = view.movers.includes(other(this.side));
    // Looking back over the game does not make the engine play again.
    const isDue = view.movers.length > 1 || this.#isAnswering || !node.children.length;
    if (this.isPlaying && isEngines && isDue) this.#commit();
  }

  leave() {
    this.#stop.abort();
    this.#asked = null;
    this.#hasCommitted = false;
  }

  async #commit() {
    const { viewer } = this;
    const { study, node, view } = viewer.state;
    const { signal } = (this.#stop = new AbortController());
    const asked = { place: study.place(node), side: other(this.side), level: Number(this.level) };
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
      await viewer.show(study.play(node, [turn]));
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
    await this.#answering(viewer.playDraft(turn));
  }

  /** The engine is to move in the position that this leads to. @param {Promise<void>} showing */
  async #answering(showing) {
    this.#isAnswering = true;
    await showing.finally(() => (this.#isAnswering = false));
  }

  takeBack() {
    return this.viewer.takeBack([this.side]);
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const isOwn = this.isPlaying && this.viewer.state.view.movers.includes(this.side);
    return { sides: isOwn ? [this.side] : [], editable: this.isPlaying };
  }

  #begin() {
    const { study, node } = this.viewer.state;
    if (!study.root.children.length && !study.title) {
      study.data.players[this.side] = "You";
      study.data.players[other(this.side)] = `Level ${this.level}`;
      study.onChange();
    }
    this.isPlaying = true;
    this.viewer.run(() =>
      this.#answering(this.viewer.show(node)).then(() => this.viewer.showBoard()),
    );
  }

  render() {
    if (!this.isPlaying) return this.#form();
    const { view } = this.viewer.state;
    const end = () => {
      this.isPlaying = false;
      this.viewer.setMode(this);
    };
    const title = `You play ${capital(this.side)} against level ${this.level}`;
    return [
      h("h2", {}, h("span", {}, piece(this.side), title)),
      h("p", { class: "headline", role: "status" }, this.#status()),
      h(
        "div",
        { class: "row", "data-key": "playing" },
        button("Review this game", this.review, { class: view.winner ? "primary" : null }),
        button("Stop playing", end),
      ),
    ];
  }

  #status() {
    const { winner, movers } = this.viewer.state.view;
    if (winner === "draw") return "A draw.";
    if (winner) return winner === this.side ? "You won." : "The engine won.";
    if (movers.length > 1) {
      return this.#hasCommitted
        ? "The engine has sealed its move. Now yours."
        : "The engine is choosing its move…";
    }
    if (movers.includes(this.side)) return "Your move.";
    return this.#asked ? "The engine is thinking…" : "The engine's turn.";
  }

  #form() {
    const { node, view } = this.viewer.state;
    const sides = SIDES.map((side) => [side, capital(side)]);
    const label = node.parent ? "Play from here" : "Start the game";
    return [
      h(
        "p",
        {},
        "Play the engine, with its analysis hidden. A beginner can beat level 1, and level 8 is its best.",
      ),
      h(
        "div",
        { class: "row", "data-key": "opponent" },
        menu(
          "Your side",
          sides,
          this.side,
          (side) => (this.side = side === "black" ? side : "white"),
        ),
        menu("Level", LEVELS, this.level, (level) => (this.level = level)),
      ),
      h(
        "div",
        { class: "row" },
        button(label, () => this.#begin(), { class: "primary", disabled: view.winner !== null }),
        view.winner && h("small", {}, "This game is over. Go back, or make a new board."),
      ),
    ];
  }
}
