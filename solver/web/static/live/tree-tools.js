// Under the moves: typing a move, promoting and deleting variations, and undoing any edit.

/** @import {Viewer} from "../common/viewer.js" */
/** @import {App} from "./app.js" */
import { GAMES } from "../games/index.js";
import { button, h, iconButton } from "../common/dom.js";
import { NOTATION } from "./forms.js";
import { dismiss, notify } from "./notices.js";
import { call } from "./server.js";

/** Explains why a finished game was not changed, and offers a copy that can be. @param {App} app */
function offerCopy(app) {
  const { study, node } = app.viewer.state;
  const players = { white: "White", black: "Black" };
  const copy = { ...study.toJSON(), players, result: null, play: null, date: "", headers: {} };
  notify("A finished game keeps its moves.", {
    label: "Edit a copy",
    act: () => app.create(copy, study.address(node)),
  });
}

/** @param {App} app */
export function promote(app) {
  const { viewer } = app;
  return viewer.run(() => {
    const { study, node } = viewer.state;
    if (!node.branch) return;
    if (study.promote(node)) viewer.setMode(viewer.mode);
    else offerCopy(app);
  });
}

/** @param {App} app */
export function remove(app) {
  const { viewer } = app;
  return viewer.run(async () => {
    const { study, node } = viewer.state;
    if (!node.parent) return;
    if (!study.canRemove(node)) return offerCopy(app);
    await viewer.source.view(study.place(node), {}); // Without a server, the result could not be shown.
    await viewer.show(study.remove(node));
    const rest = node.children.length ? " and what followed" : "";
    const [edit, { done }] = [study.history.done.at(-1), study.history];
    notify(`Deleted ${node.turn}${rest}.`, {
      label: "Undo",
      act: () => retrace(viewer, "undo"),
      holds: () => done.at(-1) === edit,
    });
  });
}

/** @param {Viewer} viewer @param {"undo" | "redo"} way */
export function retrace(viewer, way) {
  dismiss();
  return viewer.run(async () => {
    const { study, node } = viewer.state;
    await viewer.source.view(study.place(node), {}); // Without a server, the result could not be shown.
    const reached = study[way]();
    if (reached) await viewer.show(reached);
  });
}

/** @param {Viewer} viewer @param {HTMLInputElement} input */
function playTyped(viewer, input) {
  const text = input.value.trim();
  input.value = "";
  viewer.run(async () => {
    const { study, node } = viewer.state;
    const { sides = [] } = viewer.mode.scene();
    if (!text || !sides.length) return;
    try {
      if (viewer.mode.name === "analyse") {
        const moves = await call("moves", { place: study.place(node), text });
        await viewer.show(study.play(node, moves.slice(node.depth)));
      } else {
        await viewer.show(node, { [sides[0]]: text });
        await viewer.mode.submit?.();
      }
    } catch (error) {
      input.value ||= text;
      throw error;
    }
  });
}

/** @param {App} app */
export function treeTools(app) {
  const { viewer } = app;
  const { study, rules, node } = viewer.state;
  const { examples } = GAMES[rules.name];
  const typed = h("input", {
    ...NOTATION,
    class: "typed",
    "aria-label": "Type a move",
    placeholder: `Type ${viewer.mode.name === "analyse" ? examples.turn : examples.move}`,
    enterkeyhint: "go",
    disabled: viewer.mode.name === "review",
    onkeydown: (event) => {
      if (event.key === "Enter") playTyped(viewer, event.target);
      if (event.key === "Escape") event.target.blur();
    },
  });
  const { done, undone } = study.history;
  return [
    typed,
    button("Promote", () => promote(app), {
      class: "small",
      disabled: !node.branch,
      title: "Make this the main line (P)",
    }),
    button("Delete", () => remove(app), {
      class: "small",
      disabled: !node.parent,
      title: "Delete this turn and what follows (Delete)",
    }),
    iconButton("undo", "Undo", () => retrace(viewer, "undo"), { disabled: !done.length }),
    iconButton("redo", "Redo", () => retrace(viewer, "redo"), { disabled: !undone.length }),
  ];
}
