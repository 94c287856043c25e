// Naming a study, and taking it away: as a PGN file, or through the clipboard.

/** @import {App} from "./app.js" */
import { button, h } from "../common/dom.js";
import { openDialog } from "../common/page.js";
import { download, field } from "./forms.js";
import { saveStatus } from "./save-status.js";
import { call } from "./server.js";

const MAX_FILE_NAME = 60;

/** @param {App} app @param {() => boolean} isWanted Whether the person is still waiting for it. */
export async function showSaveDialog(app, isWanted) {
  const { viewer } = app;
  const { study, node } = viewer.state;
  const asPgn = () => call("pgn", { study, review: study.review });
  const [pgn, texts] = await Promise.all([asPgn(), call("texts", study.place(node))]);
  if (!isWanted()) return;
  const status = h("p", { class: "faint", role: "status" });

  /** @param {string} name @param {string} text */
  function copyable(name, text, rows = Math.max(2, text.split("\n").length)) {
    const area = h("textarea", { readonly: true, rows }, text);
    const copy = () =>
      navigator.clipboard.writeText(area.value).then(
        () => (status.textContent = `Copied the ${name}.`),
        () => {
          area.select();
          status.textContent = "The browser refused to copy. The text is selected for you.";
        },
      );
    const copier = button("Copy", copy, { "aria-label": `Copy the ${name}` });
    return { area, row: h("div", { class: "copyable" }, field(`The ${name}`, area), copier) };
  }

  const whole = copyable("PGN", pgn, 6);
  const rename = () =>
    viewer.run(async () => {
      if (viewer.state.study !== study) return;
      study.rename(name.value.trim(), viewer.state.node);
      viewer.render();
      whole.area.value = await asPgn();
    });
  const name = h("input", { value: study.name, placeholder: study.players, onchange: rename });
  const keep = () => rename().then(() => app.saver?.status !== "saved" && app.saver?.keep());
  const save = () =>
    viewer.run(() => {
      const words = study.title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "study";
      download(`${words.slice(0, MAX_FILE_NAME)}.pgn`, whole.area.value);
    });
  openDialog(
    "Save",
    h("div", { class: "copyable" }, field("The study's name", name), button("Keep", keep)),
    saveStatus.explanation,
    h("div", { class: "row" }, button("Download PGN", save, { class: "primary", autofocus: true })),
    copyable("position", texts.position).row,
    copyable("moves", texts.moves).row,
    whole.row,
    status,
  );
}
