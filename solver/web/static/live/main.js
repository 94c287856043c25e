// The live board's page: its header, tabs and keys, and what it hears from the browser.

import { button, h, patch } from "../common/dom.js";
import { heading, openHelp } from "../common/page.js";
import { listenToKeys } from "../common/viewer.js";
import { capital } from "../common/words.js";
import { AnalysisMode } from "./analysis-mode.js";
import { App } from "./app.js";
import { complain, notices } from "./notices.js";
import { openFile, showOpenDialog } from "./open-dialog.js";
import { ReviewingMode } from "./reviewing-mode.js";
import { showSaveDialog } from "./save-dialog.js";
import { call, connection, watchConnection } from "./server.js";
import { showSetupDialog } from "./setup-dialog.js";
import { promote, remove, treeTools } from "./tree-tools.js";

const KEYS = [
  ["Shift+↑ Shift+↓", "Previous and next variation"],
  ["P", "Promote the variation to the main line"],
  ["Delete", "Delete the turn and what follows"],
  ["Enter", "End the turn"],
  ["Backspace", "Take back"],
  ["Space", "Play the engine's move"],
  ["E", "Engine on or off"],
  ["/", "Type a move"],
  ["Tab", "Onto the board: arrows choose a cell, and Space places a stone"],
];

const about = await call("about");
const app = new App(about.largest_upload);
const { viewer } = app;

const title = h("div", { class: "title" });
const gone = h("div", { class: "gone", role: "alert" });
const help = () => openHelp(viewer.state, KEYS);
const actions = h(
  "nav",
  { class: "row", "aria-label": "Study" },
  button("New", () => viewer.run(() => showSetupDialog(viewer.state, about.games, app))),
  button("Open", () => showOpenDialog(app)),
  button("Save", () => viewer.run(() => showSaveDialog(viewer.state, about.keeps_work))),
  button("?", () => viewer.run(help), { class: "square", "aria-label": "Marks and keys" }),
);
document.body.append(gone, h("header", { class: "top" }, title, actions), viewer.element, notices);

viewer.onError = complain;
viewer.onRender = () => {
  const { mode, state } = viewer;
  const isBusy = mode instanceof ReviewingMode && mode.isBusy;
  const tabs = ["analyse", "review", "play"].map((name) =>
    button(capital(name), () => app.switchTo(name), {
      "aria-pressed": name === (mode.name === "practice" ? "review" : mode.name),
      disabled: isBusy && name !== "review",
    }),
  );
  patch(viewer.parts.tabs, tabs);
  patch(viewer.parts.tools, treeTools(viewer));
  patch(title, heading(state, "Analysis board"));
  document.title = `${state.study.title || capital(state.rules.name)} · solver`;
  app.record();
};

connection.onChange = (isGone) => {
  const kept = about.keeps_work ? " Your work is saved: find it under Open." : "";
  const parts = [
    h("b", {}, "The server has gone. "),
    "Run ",
    h("code", {}, "solver board"),
    ` again.${kept}`,
  ];
  gone.replaceChildren(...(isGone ? parts : []));
  if (!isGone) refresh();
};

/** The engine works only for a page that someone can see. */
function refresh() {
  if (!viewer.isOpen) return;
  if (viewer.mode instanceof AnalysisMode) viewer.mode.update();
  viewer.render();
}

/** Opens what was pasted or dropped. @param {Event} event @param {Blob | undefined} file */
function openGiven(event, file) {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
  if (!file || (!(file instanceof File) && (isTyping || !file.size))) return;
  event.preventDefault();
  document.querySelector("dialog")?.close();
  openFile(file, app).catch(complain);
}

/** @type {Record<string, () => unknown>} */
const shortcuts = {
  "?": help,
  "/": () => viewer.parts.tools.querySelector("input")?.focus(),
  p: () => promote(viewer),
  Delete: () => remove(viewer),
};
listenToKeys((key) => {
  if (!viewer.isOpen) return false;
  shortcuts[key]?.();
  return key in shortcuts || viewer.onKey(key);
});
addEventListener("popstate", () => app.follow());
document.addEventListener("visibilitychange", refresh);
document.addEventListener("paste", (event) => {
  const data = event.clipboardData;
  openGiven(event, data?.files[0] ?? new Blob([data?.getData("text") ?? ""]));
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => openGiven(event, event.dataTransfer?.files[0]));
watchConnection();
app.follow();
