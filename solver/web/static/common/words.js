// Figures as words. Every figure that a person reads names the side that it belongs to.

/** @import {Figures, Side, Winner} from "./types.js" */
import { h } from "./dom.js";

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @param {string} word */
export function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** The options that a game's spec states. @param {string} spec @returns {Record<string, string>} */
export function optionsOf(spec) {
  const pairs = spec.split(":")[1]?.split(",") ?? [];
  return Object.fromEntries(pairs.map((pair) => pair.split("=")));
}

/** @param {Side} side @returns {Side} */
export function other(side) {
  return side === "white" ? "black" : "white";
}

/** @param {Side} side @param {number} score White's. */
export function share(side, score) {
  return side === "white" ? score : 1 - score;
}

/** An estimate, which never reads as a certainty. @param {number} chance */
export function percent(chance) {
  if (chance < 0.005) return "<1%";
  return chance >= 0.995 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** @param {Side} side @param {Figures} figures */
export function chance(side, { score, winner }) {
  if (winner) return winner === "draw" ? "Draw" : winner === side ? "Win" : "Loss";
  return score === null ? "–" : percent(share(side, score));
}

/** @param {Side} side @param {number} margin White's. */
export function signed(side, margin) {
  const own = Math.round(10 * (side === "white" ? margin : -margin)) / 10;
  return `${own < 0 ? "−" : "+"}${Math.abs(own).toFixed(1)}`;
}

/** @param {number} margin White's. */
export function lead(margin) {
  if (Math.abs(margin) < 0.05) return "Even margin";
  return `${margin > 0 ? "White" : "Black"} by ${Math.abs(margin).toFixed(1)}`;
}

/** @param {Winner} winner */
export function result(winner) {
  return winner === "draw" ? "Drawn" : `${capital(winner)} has won`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A side's colour, beside its name. @param {Side} side */
export function piece(side) {
  return h("i", { class: `piece ${side}`, "aria-hidden": true });
}

/** @param {{verdict: string, mark: string}} judged */
export function badge({ verdict, mark }) {
  return h("span", { class: `badge ${verdict}` }, `${capital(verdict)} ${mark}`.trim());
}
