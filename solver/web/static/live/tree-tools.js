// Under the moves: typing a move, promoting a variation and deleting one.

/** @import {Viewer} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { NOTATION } from "./forms.js";
import { notify } from "./notices.js";
import { call } from "./server.js";

/** @param {Viewer} viewer */
export function promote(viewer) {
  return viewer.run(() => {
    const { study, node } = viewer.state;
    if (node.branch) study.promote(node);
    viewer.render();
  });
}

/** @param {Viewer} viewer */
export function remove(viewer) {
  return viewer.run(async () => {
    const { study, node } = viewer.state;
    if (!node.parent) return;
    await viewer.show(node.parent); // First, so that nothing is deleted if the server has gone.
    const restore = study.remove(node);
    viewer.setMode(viewer.mode);
    const undo = () =>
      viewer.go(() => {
        restore();
        return study.play(study.root, node.moves);
      });
    const rest = node.children.length ? " and what followed" : "";
    notify(`Deleted ${node.turn}${rest}.`, { label: "Undo", act: undo });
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
        await viewer.show(study.play(study.root, moves));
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

/** @param {Viewer} viewer */
export function treeTools(viewer) {
  const { node } = viewer.state;
  const typed = h("input", {
    ...NOTATION,
    class: "typed",
    "aria-label": "Type a move",
    placeholder: "Type a move",
    enterkeyhint: "go",
    disabled: viewer.mode.name === "review",
    onkeydown: (event) => {
      if (event.key === "Enter") playTyped(viewer, event.target);
      if (event.key === "Escape") event.target.blur();
    },
  });
  return [
    typed,
    button("Promote", () => promote(viewer), {
      class: "small",
      disabled: !node.branch,
      title: "Make this the main line (P)",
    }),
    button("Delete", () => remove(viewer), {
      class: "small",
      disabled: !node.parent,
      title: "Delete this turn and what follows (Delete)",
    }),
  ];
}
