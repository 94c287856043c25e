// The one-file report: reviews to read, with every position worked out beforehand.

/** @import {Review, Rules, StudyData, View} from "../common/types.js" */
import { readAddress, writeAddress } from "../common/address.js";
import { button, h, patch } from "../common/dom.js";
import { closeDialog, heading, openHelp } from "../common/page.js";
import { ReviewMode } from "../common/review-mode.js";
import { Study } from "../common/study.js";
import { listenToInput } from "../common/input.js";
import { Viewer } from "../common/viewer.js";

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {StudyData} study
 * @property {Review} review
 * @property {View[]} views At the start, and after each turn.
 * @property {string[][]} commands For each turn, the command lines that go back to it.
 */

// Each game is parsed only when it is shown, so that a long report opens at once.
const games = [...document.querySelectorAll("script.game")].map((script) => ({
  number: script.getAttribute("data-number") ?? "",
  label: script.getAttribute("data-label") ?? "",
  read: () => /** @type {Game} */ (JSON.parse(script.textContent ?? "")),
}));
let chosen = games[0];
let game = chosen.read();

const viewer = new Viewer(
  { rules: async () => game.rules, view: async ({ moves }) => game.views[moves.length] },
  false,
);
const title = h("div", { class: "title" });
const menu = h(
  "select",
  {
    "aria-label": "Game",
    autocomplete: "off",
    hidden: games.length < 2,
    onchange: () => {
      writeAddress({ game: menu.value }, true);
      menu.blur(); // The arrow keys are for the turns again.
      follow();
    },
  },
  games.map(({ number, label }) => h("option", { value: number }, label)),
);
const help = () => openHelp(viewer.state);
const helpButton = button("?", help, { class: "square", "aria-label": "Rules, marks and keys" });
document.body.append(h("header", { class: "top" }, title, menu, helpButton), viewer.element);

/** Shows what the address names. */
function follow() {
  const address = readAddress();
  closeDialog();
  viewer.run(() => {
    chosen = games.find((each) => each.number === address.game) ?? games[0];
    game = chosen.read();
    const study = new Study(game.study, game.review);
    return viewer.open(study, study.find(address), new ReviewMode(viewer));
  });
}

viewer.onRender = () => {
  const { node } = viewer.state;
  menu.value = chosen.number;
  patch(title, heading(viewer.state, "Review"));
  const commands = (game.commands[Math.max(node.depth - 1, 0)] ?? []).map((line) =>
    h("code", {}, line),
  );
  const summary = h("summary", {}, "Explore or retry this turn");
  patch(viewer.parts.tools, [commands.length > 0 && h("details", {}, summary, commands)]);
  const place = { game: games.length > 1 ? chosen.number : "", turn: String(node.depth) };
  writeAddress({ ...place, ...viewer.mode.address?.() });
};
addEventListener("popstate", follow);
addEventListener("pageshow", () => (menu.value = chosen.number));
listenToInput((key) => {
  if (key === "?") help();
  return key === "?" || viewer.onKey(key);
});
follow();
