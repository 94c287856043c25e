// Taking work away: as a PGN file, or through the clipboard.

/** @import {State} from "../common/viewer.js" */
import { button, h } from "../common/dom.js";
import { openDialog } from "../common/page.js";
import { field } from "./forms.js";
import { call } from "./server.js";

/** @param {State} state @param {boolean} keepsWork */
export async function showSaveDialog({ study, node }, keepsWork) {
  const [pgn, view] = await Promise.all([
    call("pgn", study),
    call("view", { place: study.place(node) }),
  ]);
  const kept = keepsWork && "Your work is also saved as you go. Find it again under Open.";
  const status = h("p", { class: "faint", role: "status" }, kept);

  /** @param {string} name @param {string} text */
  function copyable(name, text, rows = 2) {
    const area = h("textarea", { readonly: true, rows }, text);
    const copy = () =>
      navigator.clipboard.writeText(text).then(
        () => (status.textContent = `Copied the ${name}.`),
        () => {
          area.select();
          status.textContent = "The browser refused to copy. The text is selected for you.";
        },
      );
    const copier = button("Copy", copy, { "aria-label": `Copy the ${name}` });
    return h("div", { class: "copyable" }, field(`The ${name}`, area), copier);
  }

  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  const name = study.title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "study";
  const link = { class: "button primary", href, download: `${name}.pgn`, autofocus: true };
  const dialog = openDialog(
    "Save",
    h("div", { class: "row" }, h("a", link, "Download PGN, with variations")),
    copyable("position", view.position),
    copyable("moves", node.moves.join(" ")),
    copyable("PGN", pgn, 6),
    status,
  );
  dialog.addEventListener("close", () => URL.revokeObjectURL(href));
}
