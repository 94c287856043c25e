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
 * Of moves that give the same list, the engine names the one at the lowest open place.
 * @param {Side} side @param {Candidate[] | undefined} candidates
 * @param {string[]} list Without the new order.
 * @param {string} order @param {number} place @param {number} closed
 */
function score(side, candidates, list, order, place, closed) {
  while (place - 1 > closed && list[place - 2] === order) place -= 1;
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
  const { closed = 0 } = view;
  const length = Math.max(...SIDES.map((side) => view.lists[side].length));

  /** @param {Side} side @param {number} index */
  function card(side, index) {
    const order = view.lists[side][index];
    if (!order) return h("span", { class: "order none" });
    const drafted = scene.sides.length ? parts(scene.draft[side]) : null;
    const isNew = index === (drafted ? drafted.place - 1 : view.newest[side]);
    const label = `${capital(side)}'s order ${index + 1}: ${spoken(order)}${isNew ? ", new" : ""}`;
    const list = presentList(scene, side);
    const isTarget = drafted !== null && index >= closed;
    const worth =
      isTarget && score(side, scene.candidates?.[side], list, drafted.order, index + 1, closed);
    const act = isTarget
      ? () => choose(side, `${drafted.order}@${index + 1}`)
      : () => showStep(index + 1);
    const title = isTarget ? `Put the new order here: ${drafted.order}@${index + 1}` : order;
    return button([face(order), worth && h("small", {}, worth), isNew && h("em", {}, "new")], act, {
      class: classes("order", side, isNew && "new", isTarget && "target"),
      "aria-label": isTarget ? `${label}. ${title}` : label,
      title,
      tabindex: -1,
    });
  }

  // In a long list, the columns with new orders stay at its edges while the others scroll by.
  const newest = SIDES.map((side) => {
    const drafted = parts(scene.draft[side]);
    return drafted ? drafted.place - 1 : view.newest[side];
  });
  const pinned = [...new Set(newest)].flatMap((index) => index ?? []).sort((a, b) => a - b);
  /** @param {number} index */
  function pinning(index) {
    const rank = pinned.indexOf(index);
    return rank < 0 ? null : `--before: ${rank}; --after: ${pinned.length - 1 - rank}`;
  }

  const columns = Array.from({ length }, (_, index) =>
    h(
      "div",
      {
        class: classes(
          "column",
          index >= view.steps.length && "unplayed",
          index < closed && "closed",
        ),
        style: pinning(index),
        "data-pinned": pinned.includes(index),
        title: index < closed ? "No new order may go here" : null,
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
  const { closed = 0 } = /** @type {ComplexityView} */ (scene.view);
  const orders = ORDERS.map((order) => {
    const isChosen = order === drafted?.order;
    const worth = score(side, scene.candidates?.[side], list, order, place, closed);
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
    const isPossible = drafted && to > closed && to <= list.length + 1;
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
