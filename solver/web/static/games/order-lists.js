// Complexity's lists as cards, and the buttons that choose a new order.

/** @import {Candidate, ComplexityView, Scene, Side} from "../common/types.js" */
import { button, classes, h, icon, iconButton } from "../common/dom.js";
import { capital, chance, piece, SIDES } from "../common/words.js";
import { WAYS } from "./tank-board.js";

const ORDERS = ["1U", "1D", "1L", "1R", "2U", "2D", "2L", "2R"];

/** @typedef {(side: Side, move: string | null) => void} Choose */

/** @param {string | undefined} move */
export function parts(move) {
  const [order, place] = move?.split("@") ?? [];
  return move ? { order, place: Number(place) } : null;
}

/** @param {string} order */
function face(order) {
  return h(
    "span",
    { class: "face" },
    order[0],
    icon("arrow", `rotate: ${WAYS[order[1]].angle}deg`),
  );
}

/** @param {string} order */
function spoken(order) {
  return `${order}, tank ${order[0]} ${WAYS[order[1]].word}`;
}

/**
 * Of moves that give the same list, the engine names the one at the lowest place.
 * @param {Side} side @param {Candidate[] | undefined} candidates
 * @param {string[]} list Without the new order.
 * @param {string} order @param {number} place
 */
function score(side, candidates, list, order, place) {
  while (list[place - 2] === order) place -= 1;
  const candidate = candidates?.find((each) => each.move === `${order}@${place}`);
  return candidate
    ? chance(side, { ...candidate, score: candidate.estimate ?? candidate.score })
    : "";
}

/** @param {Scene} scene @param {Side} side */
function presentList({ view, draft }, side) {
  const place = parts(draft[side])?.place;
  return /** @type {ComplexityView} */ (view).lists[side].filter((_, index) => index + 1 !== place);
}

/**
 * Both lists, each step a column.
 * @param {Scene} scene @param {number} step @param {(step: number) => void} showStep @param {Choose} choose
 */
export function orderLists(scene, step, showStep, choose) {
  const view = /** @type {ComplexityView} */ (scene.view);
  const length = Math.max(...SIDES.map((side) => view.lists[side].length));

  /** @param {Side} side @param {number} index */
  function card(side, index) {
    const order = view.lists[side][index];
    if (!order) return h("span", { class: "order none" });
    const drafted = scene.sides.length ? parts(scene.draft[side]) : null;
    const isNew = index === (drafted ? drafted.place - 1 : view.newest[side]);
    const label = `${capital(side)}'s order ${index + 1}: ${spoken(order)}${isNew ? ", new" : ""}`;
    const list = presentList(scene, side);
    const worth = drafted && score(side, scene.candidates?.[side], list, drafted.order, index + 1);
    const act = drafted
      ? () => choose(side, `${drafted.order}@${index + 1}`)
      : () => showStep(index + 1);
    const title = drafted ? `Put the new order here: ${drafted.order}@${index + 1}` : order;
    return button([face(order), worth && h("small", {}, worth), isNew && h("em", {}, "new")], act, {
      class: classes("order", side, isNew && "new", drafted && "target"),
      "aria-label": drafted ? `${label}. ${title}` : label,
      title,
      tabindex: -1,
    });
  }

  const columns = Array.from({ length }, (_, index) =>
    h(
      "div",
      {
        class: classes("column", index >= view.steps.length && "unplayed"),
        "aria-current": index + 1 === step,
      },
      h("small", {}, index + 1),
      SIDES.map((side) => card(side, index)),
    ),
  );
  const names = SIDES.map((side) => h("span", {}, piece(side), capital(side)));
  return h(
    "div",
    { class: "lists" },
    h("div", { class: "column names" }, h("small", {}, "Step"), names),
    h(
      "div",
      { class: "columns", role: "group", "aria-label": "Both lists" },
      length ? columns : h("p", { class: "faint" }, "Both lists are empty."),
    ),
  );
}

/** The orders that a side may add, and their place. @param {Scene} scene @param {Side} side @param {Choose} choose */
export function palette(scene, side, choose) {
  const list = presentList(scene, side);
  const drafted = parts(scene.draft[side]);
  const place = drafted?.place ?? list.length + 1;
  const orders = ORDERS.map((order) => {
    const isChosen = order === drafted?.order;
    const worth = score(side, scene.candidates?.[side], list, order, place);
    return button(
      [face(order), scene.candidates && h("small", {}, worth)],
      () => choose(side, isChosen ? null : `${order}@${place}`),
      {
        class: `order ${side}`,
        "aria-label": spoken(order),
        "aria-pressed": isChosen,
        title: order,
      },
    );
  });
  /** @param {"previous" | "next"} name @param {string} label @param {number} to */
  const shift = (name, label, to) => {
    const isPossible = drafted && to >= 1 && to <= list.length + 1;
    const act = () => isPossible && choose(side, `${drafted.order}@${to}`);
    return iconButton(name, label, act, { "aria-disabled": !isPossible });
  };
  const isReply = scene.sides.length === 1 && scene.sides[0] !== side;
  const label = `${capital(side)}'s ${isReply ? "reply" : "order"}`;
  return h(
    "div",
    { class: "palette", inert: !scene.sides.length, role: "group", "aria-label": label },
    h("small", {}, isReply ? "Try a reply" : label),
    h("div", { class: "orders" }, orders),
    h(
      "div",
      { class: "place" },
      shift("previous", "Earlier place", place - 1),
      h("small", {}, `place ${place}`),
      shift("next", "Later place", place + 1),
    ),
  );
}
