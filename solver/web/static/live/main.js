// The live board's page: its header, tabs and keys, and what it hears from the browser.

import { GAMES } from "../games/index.js";
import { button, h, patch } from "../common/dom.js";
import { beginRequest, closeDialog, heading, openHelp } from "../common/page.js";
import { listenToInput } from "../common/input.js";
import { capital } from "../common/words.js";
import { AnalysisMode } from "./analysis-mode.js";
import { App } from "./app.js";
import { complain, dismissIfStale, notices } from "./notices.js";
import { chooseAgain, openFile, showOpenDialog } from "./open-dialog.js";
import { ReviewingMode } from "./reviewing-mode.js";
import { showSaveDialog } from "./save-dialog.js";
import { saveStatus, showSaveStatus } from "./save-status.js";
import { call, connection, watchConnection } from "./server.js";
import { showSetupDialog } from "./setup-dialog.js";
import { promote, remove, retrace, treeTools } from "./tree-tools.js";

const KEYS = [
  ["Shift+↑ Shift+↓", "Previous and next variation"],
  ["P", "Promote the variation to the main line"],
  ["Delete", "Delete the turn and what follows"],
  ["Ctrl+Z Ctrl+Y", "Undo and redo an edit"],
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
const help = () => openHelp(viewer.state, KEYS);
const games = button("Games", () => chooseAgain(app).catch(complain), {
  title: "Choose another game from the file",
  hidden: true,
});

/**
 * A click handler that opens a dialog after the actions before it, unless the person has moved on.
 * @param {(isWanted: () => boolean) => unknown} show
 */
function queued(show) {
  return () => {
    const isWanted = beginRequest();
    viewer.run(() => isWanted() && show(isWanted));
  };
}

const actions = h(
  "nav",
  { class: "row", "aria-label": "Study" },
  games,
  button(
    "New",
    queued(() => showSetupDialog(app, about.games)),
  ),
  button(
    "Open",
    queued(() => showOpenDialog(app)),
  ),
  button(
    "Save",
    queued((isWanted) => showSaveDialog(app, isWanted)),
  ),
  button("?", queued(help), { class: "square", "aria-label": "Rules, marks and keys" }),
);
const header = h("header", { class: "top" }, title, saveStatus.label, actions);
document.body.append(saveStatus.banner, header, viewer.element, notices);

app.onStatus = () => showSaveStatus(app, about.keeps_work);
viewer.onError = complain;
viewer.onRender = () => {
  const { mode, state } = viewer;
  const isBusy = mode instanceof ReviewingMode && mode.isBusy;
  const book = GAMES[state.rules.name].hasOpenings ? ["book"] : [];
  const tabs = ["analyse", ...book, "review", "play", "train"].map((name) =>
    button(capital(name), () => app.switchTo(name), {
      "aria-pressed": name === (mode.name === "practice" ? "review" : mode.name),
      disabled: isBusy && name !== "review",
    }),
  );
  patch(viewer.parts.tabs, tabs);
  patch(viewer.parts.tools, treeTools(app));
  patch(title, heading(state, "Analysis board"));
  document.title = `${state.study.title || capital(state.rules.name)} · solver`;
  games.hidden = !app.file;
  dismissIfStale();
  app.onStatus();
  app.record();
};

connection.onChange = (isGone) => {
  app.onStatus();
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
  closeDialog();
  openFile(file, app).catch(complain);
}

/** @type {Record<string, () => unknown>} */
const shortcuts = {
  "?": help,
  "/": () => viewer.parts.tools.querySelector("input")?.focus(),
  p: () => promote(app),
  Delete: () => remove(app),
  "Ctrl+z": () => retrace(viewer, "undo"),
  "Ctrl+Shift+z": () => retrace(viewer, "redo"),
  "Ctrl+y": () => retrace(viewer, "redo"),
};
listenToInput((key) => {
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
addEventListener("beforeunload", (event) => {
  if (connection.atRisk || app.unsaved.some((each) => each.status === "failed"))
    event.preventDefault();
});
watchConnection(() => app.check());
app.follow();
