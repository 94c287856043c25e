// Catchup's stage: the players' groups, the board, and placing stones on it.

/** @import {CatchupView, Draft, DraftChange, Rules, Scene, Side, StageActions} from "../common/types.js" */
import { button, classes, h, icon, segmented, svg } from "../common/dom.js";
import { capital, counted, other, SIDES } from "../common/words.js";
import { CellKeys } from "./cell-keys.js";
import { HexBoard, owner } from "./hex-board.js";

export const hasOpenings = true;

export const legend = [
  "Joined stones are a group, and the number is its size.",
  "A ring marks each stone of the last turn, and a dashed ring each cell of the engine's turn.",
  "Numbers in blue or on see-through stones give the turns of a line, in order.",
  "Ownership: a white or black square grows with the chance that the cell ends in that side's largest group.",
  "Heat: a diamond grows with the share of the search that looked at the cell. It is not a chance.",
];

const OVERLAYS = {
  best: ["Best turn", "Dashed rings: the engine's turn."],
  ownership: ["Ownership", "Squares: whose largest group a cell will likely join."],
  heat: ["Heat", "Diamonds: where the search looked. They are not chances."],
  off: ["Off", ""],
};
const FAINTEST = 0.04;
let overlay = "best"; // The choice outlasts a game.

/** @param {string | undefined} turn */
function cellsOf(turn) {
  return turn ? turn.split(",") : [];
}

/** Places a stone, or takes back one of this turn. @param {string} cell @returns {DraftChange} */
function toggle(cell) {
  return (draft, shown) => {
    const view = /** @type {CatchupView} */ (shown);
    const [side] = view.movers;
    const placed = cellsOf(draft[side]);
    const isFull = owner(view, cell) || placed.length === view.stones;
    if (!placed.includes(cell)) return isFull ? null : { [side]: [...placed, cell].join() };
    const rest = placed.filter((each) => each !== cell);
    return rest.length ? { [side]: rest.join() } : {};
  };
}

export class Stage {
  /** @type {Scene | undefined} */
  #scene;
  #drawn = "";

  /** @param {Rules} rules @param {StageActions} actions */
  constructor({ geometry: { rows } }, actions) {
    this.board = new HexBoard(rows);
    this.actions = actions;
    this.keys = new CellKeys(rows);
  }

  /** @param {Scene} scene */
  render(scene) {
    this.#scene = scene;
    const view = /** @type {CatchupView} */ (scene.view);
    if (!this.#isNews(scene)) return null;
    const [side] = scene.sides;
    const isLive = side || this.#triedByClick(scene).length > 0;
    const cell = isLive ? (/** @type {string} */ name) => this.#cell(name, scene) : undefined;
    return h(
      "div",
      { class: classes("catchup", side && `placing-${side}`, scene.preview && "previewing") },
      h(
        "div",
        { class: "players" },
        SIDES.map((each) => player(each, scene.players[each], view)),
      ),
      this.board.draw(view, { ...this.#marks(scene, view), cell }),
      h("div", { class: "under" }, this.#buttons(scene, view), this.#overlays(scene)),
    );
  }

  /** Most of an engine's reports change nothing on the board. @param {Scene} scene */
  #isNews({ candidates, overlays, ...rest }) {
    const best = candidates && (candidates[rest.view.movers[0]]?.[0]?.move ?? "");
    const shown = overlay === "heat" || overlay === "ownership" ? overlays : Boolean(overlays);
    const last = this.#drawn;
    this.#drawn = JSON.stringify([rest, best, shown, overlay]);
    return this.#drawn !== last;
  }

  /** The ringed cells of a turn that was better than the last one. @param {Scene} scene */
  #triedByClick({ better, looksBack, overlays }) {
    return looksBack && (overlay === "best" || !overlays) ? cellsOf(better) : [];
  }

  /** @param {string} name @param {Scene} scene */
  #cell(name, scene) {
    const view = /** @type {CatchupView} */ (scene.view);
    if (this.#triedByClick(scene).includes(name))
      return { class: "better", ...this.keys.button(name, this.actions.tryBetter) };
    const kind = view.placed.includes(name) ? "placed" : owner(view, name) ? "taken" : "free";
    return {
      class: scene.sides.length ? kind : "taken",
      ...this.keys.button(
        name,
        () => this.actions.edit(toggle(name)),
        () => this.actions.submitOrEdit(toggle(name)),
      ),
    };
  }

  #takeBack() {
    this.actions.takeBack((draft) => this.reopen(draft));
  }

  /** @param {Scene} scene @param {CatchupView} view */
  #marks(scene, view) {
    const { board } = this;
    const [mover] = view.movers;
    /** @type {Map<string, Element>} */
    const marks = new Map();
    for (const cell of scene.numbered.length ? [] : view.last) {
      marks.set(cell, board.ring(cell, `last ${owner(view, cell)}`, 17));
    }
    for (const cell of view.placed) marks.set(cell, board.ring(cell, "fresh", 13));
    scene.numbered.forEach((turn, index) => {
      for (const cell of cellsOf(turn)) {
        const disc = svg("circle", { r: 27 });
        marks.set(cell, board.at(cell, "numbered", disc, svg("text", {}, index + 1)));
      }
    });
    scene.preview?.forEach((turn, index) => {
      const side = index % 2 ? other(mover) : mover;
      for (const cell of cellsOf(turn).filter((each) => !view.placed.includes(each))) {
        marks.set(cell, board.ghost(cell, side, index + 1));
      }
    });
    const shown = scene.preview ? new Map() : this.#overlay(scene, view);
    const best = scene.better ?? (mover && scene.candidates?.[mover]?.[0]?.move);
    // Without overlays there is no way to choose one, as in practice, where the rings are the answer.
    const ringed = (overlay === "best" || !scene.overlays) && !scene.preview ? cellsOf(best) : [];
    const rings = ringed
      .filter((cell) => !view.placed.includes(cell))
      .map((cell) => board.ring(cell, "best", 38));
    const covered = new Set([...marks.keys(), ...shown.keys()]);
    return { marks: [...shown.values(), ...marks.values(), ...rings], covered, lit: scene.cells };
  }

  /** @param {Scene} scene @param {CatchupView} view */
  #overlay({ overlays }, view) {
    if (!overlays || (overlay !== "heat" && overlay !== "ownership")) return new Map();
    const values = Object.entries(overlays[overlay]);
    const most = overlay === "heat" ? Math.max(...values.map(([, value]) => value)) : 1;
    const kind = (/** @type {number} */ value) =>
      overlay === "heat" ? "heat" : `owned ${value > 0 ? "white" : "black"}`;
    return new Map(
      values
        .filter(([cell]) => overlay !== "heat" || !owner(view, cell))
        .filter(([, value]) => Math.abs(value) >= FAINTEST * most)
        .map(([cell, value]) => [
          cell,
          this.board.square(cell, kind(value), Math.abs(value) / most),
        ]),
    );
  }

  /** @param {Scene} scene @param {CatchupView} view */
  #buttons({ editable, sides }, view) {
    const isPlacing = sides.length > 0 && view.turn !== null;
    const gives = view.gives_three ? "Gives three" : "Does not give three";
    return (
      editable &&
      h(
        "div",
        { class: "row" },
        button([icon("undo"), h("span", { class: "wide" }, "Take back")], () => this.#takeBack()),
        button("End turn", this.actions.submit, { class: "primary", disabled: !isPlacing }),
        h(
          "span",
          { class: classes("gives", view.gives_three && "three"), role: "status" },
          isPlacing && gives,
        ),
      )
    );
  }

  /** @param {Scene} scene */
  #overlays({ overlays, better, candidates }) {
    /** @type {[string, string][]} */
    const choices = Object.entries(OVERLAYS).map(([name, [label]]) => [name, label]);
    const choose = (/** @type {string} */ name) => {
      overlay = name;
      this.actions.redraw();
    };
    const [, meaning] = OVERLAYS[/** @type {keyof typeof OVERLAYS} */ (overlay)];
    const isBare = overlay === "best" && !better && !candidates;
    return h(
      "div",
      { class: classes("overlays", !overlays && "absent") },
      segmented("Overlay", choices, overlay, choose),
      h(
        "small",
        {},
        isBare
          ? ""
          : better && overlay === "best"
            ? "Dashed rings: a better turn. Click one to try it."
            : meaning,
      ),
    );
  }

  /** @param {string} key */
  onKey(key) {
    if (key === "o") {
      const names = Object.keys(OVERLAYS);
      overlay = names[(names.indexOf(overlay) + 1) % names.length];
      this.actions.redraw();
    } else if (key === "Backspace" && this.#scene?.editable) this.#takeBack();
    else if (key === "Enter" && this.#scene?.editable) this.actions.submit();
    else if (key === "Escape") this.actions.edit(() => ({}));
    else return false;
    return true;
  }

  /** @param {Draft} draft */
  reopen(draft) {
    const [[side, move] = []] = Object.entries(draft);
    const kept = cellsOf(move).slice(0, -1);
    return side && kept.length ? { [side]: kept.join() } : {};
  }

  close() {}
}

/** @param {Side} side @param {string} name @param {CatchupView} view */
function player(side, name, view) {
  const [largest = 0, ...rest] = view.groups[side].map((group) => group.length);
  const isMover = view.movers.includes(side);
  const left = view.stones - view.placed.length;
  const pips = Array.from({ length: view.stones }, (_, index) =>
    h("i", { class: classes("piece", index < left ? side : "spent") }),
  );
  const task = view.placed.length ? `${left} left` : counted(left, "stone");
  return h(
    "div",
    { class: classes("player", side, isMover && "to-move") },
    h(
      "b",
      { class: "largest", title: `${capital(side)}'s largest group` },
      h("span", { class: "unseen" }, `${capital(side)}'s largest group: `),
      largest,
    ),
    h("bdi", {}, name),
    h("small", { class: "groups" }, rest.length ? `and ${rest.join(", ")}` : ""),
    h(
      "span",
      { class: "task" },
      isMover && [h("span", { class: "pips" }, pips), h("small", {}, task)],
      view.winner === side && h("b", {}, "Won"),
    ),
  );
}
