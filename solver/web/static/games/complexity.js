// Complexity's stage: the replay, both lists, and choosing an order and its place.

/** @import {ComplexityView, Draft, Rules, Scene, Side, StageActions} from "../common/types.js" */
import { button, h, icon, iconButton, reveal } from "../common/dom.js";
import { capital, SIDES } from "../common/words.js";
import { orderLists, palette } from "./order-lists.js";
import { tankBoard } from "./tank-board.js";

export const legend = [
  "A line shows where a tank has been: solid for tank 1, dotted for tank 2.",
  "A striped bar is a move that was blocked, a burst is a shot, and a cross a destroyed tank.",
  "Each column of cards is a step. The newest order says so, and the step on the board is framed.",
  "Under a window, striped columns are closed: no new order may go there.",
  "Choose an order, then click a card of that list to put the order there.",
  "A figure on a card is that side's score with the new order there, against the other side's mix: in the whole game, if the engine estimates that.",
];

const STEP_MS = { longest: 400, shortest: 160 };
const COLUMN_PIXELS = 50;
const REPLAY_MS = 2500;

export class Stage {
  /** @type {Scene | undefined} */
  #scene;
  #shown = "";
  #step = 0;
  #timer = 0;

  /** @param {Rules} rules @param {StageActions} actions */
  constructor({ geometry }, actions) {
    this.geometry = geometry;
    this.actions = actions;
  }

  get #steps() {
    return /** @type {ComplexityView | undefined} */ (this.#scene?.view)?.steps ?? [];
  }

  get #pace() {
    return Math.min(STEP_MS.longest, Math.max(STEP_MS.shortest, REPLAY_MS / this.#steps.length));
  }

  /** @param {Scene} scene */
  render(scene) {
    const view = /** @type {ComplexityView} */ (scene.view);
    this.#scene = scene;
    this.#follow(view, scene.numbered.length > 0);
    const step = this.#step;
    const caption = step
      ? `Step ${step} of ${view.steps.length}. ${view.steps[step - 1].caption}`
      : "The start.";
    const show = (/** @type {number} */ to) => () => this.#showStep(to);
    /** @type {(side: Side, move: string | null) => void} */
    const choose = (side, move) =>
      this.actions.edit(({ [side]: _, ...rest }) => (move ? { ...rest, [side]: move } : rest));
    return h(
      "div",
      { class: "complexity", style: `--pace: ${0.7 * this.#pace}ms` },
      tankBoard(this.geometry, view.steps.slice(0, step)),
      h(
        "div",
        { class: "replay" },
        iconButton("previous", "Previous step", show(step - 1)),
        this.#timer
          ? iconButton("pause", "Pause the replay", show(step))
          : iconButton("play", "Run the replay", () => this.onKey("r")),
        iconButton("next", "Next step", show(step + 1)),
        h(
          "p",
          { "aria-live": this.#timer ? "off" : "polite" },
          h("b", { class: "outcome" }, view.outcome),
          h("span", { class: "caption" }, caption),
        ),
      ),
      orderLists(scene, step, (to) => this.#showStep(to), choose),
      scene.editable &&
        h(
          "div",
          { class: "composer" },
          [...new Set([...scene.sides, ...SIDES])].map((side) => palette(scene, side, choose)),
          this.#buttons(scene),
        ),
    );
  }

  /** Starts a new replay where it begins to differ from the last turn's. @param {ComplexityView} view @param {boolean} isAside */
  #follow(view, isAside) {
    const shown = JSON.stringify([view.lists, isAside]);
    if (shown === this.#shown) return;
    const isFirst = !this.#shown;
    this.#shown = shown;
    const changesAt = Math.min(...Object.values(view.newest), view.steps.length);
    if (!isFirst && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      return this.#run(isAside ? 0 : changesAt);
    }
    this.close();
    this.#step = isAside ? 0 : view.steps.length;
    requestAnimationFrame(revealStep);
  }

  /** @param {number} from */
  #run(from) {
    this.close();
    this.#step = from;
    requestAnimationFrame(revealStep);
    if (from >= this.#steps.length) return;
    this.#timer = setTimeout(() => {
      this.#run(from + 1);
      this.actions.redraw();
    }, this.#pace);
  }

  /** @param {number} step */
  #showStep(step) {
    this.close();
    this.#step = Math.max(0, Math.min(step, this.#steps.length));
    this.actions.redraw();
    revealStep();
  }

  /** @param {Scene} scene */
  #buttons({ sides, draft }) {
    const missing = sides.filter((side) => !draft[side]).map(capital);
    const alone = SIDES.find((side) => !draft[side]);
    const hint = !Object.keys(draft).length
      ? `Choose an order for ${missing.join(" and ")}, and then its place.`
      : `Click a card to put the new order there.${alone ? ` ${capital(alone)}'s list is shown as it is.` : ""}`;
    const isReady = sides.length > 0 && !missing.length;
    const turn = sides.map((side) => draft[side]).join("/");
    return h(
      "div",
      { class: "row" },
      button([icon("undo"), h("span", { class: "wide" }, "Take back")], () =>
        this.onKey("Backspace"),
      ),
      button(isReady ? `Play ${turn}` : "Play the turn", this.actions.submit, {
        class: "primary",
        disabled: !isReady,
        title: missing.length ? `It needs an order for ${missing.join(" and ")}` : null,
      }),
      h("small", {}, sides.length > 0 && hint),
    );
  }

  /** @param {string} key */
  onKey(key) {
    const editable = this.#scene?.editable;
    if (key === "ArrowUp" || key === "ArrowDown")
      this.#showStep(this.#step + (key === "ArrowUp" ? -1 : 1));
    else if (key === "r") {
      this.#run(this.#step < this.#steps.length ? this.#step : 0);
      this.actions.redraw();
    } else if (key === "Escape") this.actions.edit(() => ({}));
    else if (key === "Backspace" && editable) this.actions.takeBack(() => ({}));
    else if (key === "Enter" && editable) this.actions.submit();
    else return false;
    return true;
  }

  /** @param {Draft} draft */
  reopen(draft) {
    return draft;
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}

function revealStep() {
  const columns = document.querySelector(".stage .columns");
  const pinned = 2 * COLUMN_PIXELS; // The columns with new orders may cover this much of each edge.
  reveal(columns, columns?.querySelector("[aria-current=true]"), pinned);
}
