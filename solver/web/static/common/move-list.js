// The tree of moves: the main line in two columns, and variations between its rows.

/** @import {Node} from "./node.js" */
/** @import {Study} from "./study.js" */
import { button, classes, h } from "./dom.js";
import { capital } from "./words.js";

/** @type {Record<number, string>} */
const GLYPHS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };

/**
 * @param {Study} study
 * @param {Node} current
 * @param {{choose: (node: Node) => void, showsVerdicts: boolean, blackStarts: boolean}} options
 */
export function moveList(study, current, { choose, showsVerdicts, blackStarts }) {
  /** @param {Node} node @param {boolean} isMain */
  function move(node, isMain) {
    const marked = showsVerdicts ? study.judgements(node).filter((each) => each.mark) : [];
    const isJoint = marked.some((each) => each.move !== node.turn);
    const marks = marked.map(({ side, verdict, mark }) =>
      h(
        "b",
        { class: `mark ${verdict}`, role: "img", "aria-label": `${capital(side)}: ${verdict}` },
        isJoint ? capital(side)[0] + mark : mark,
      ),
    );
    const glyphs = marks.length ? "" : node.data.glyphs?.map((glyph) => GLYPHS[glyph]).join("");
    const isSecond = (node.depth + Number(blackStarts)) % 2 === 0;
    return button(
      [h("small", {}, node.depth), ` ${node.turn}`, glyphs, ...marks],
      () => choose(node),
      {
        class: classes("move", isMain && (isSecond ? "second" : "first")),
        "aria-current": node === current,
        tabindex: node === current || (!current.parent && isMain && node.depth === 1) ? 0 : -1,
      },
    );
  }

  const comment = (/** @type {string | undefined} */ text) =>
    text ? [h("span", { class: "comment", dir: "auto" }, text)] : [];

  /** @param {Node} first @param {boolean} isMain @returns {Element[]} */
  function line(first, isMain) {
    const parts = comment(first.data.starting_comment);
    for (let node = first; node; node = node.children[0]) {
      parts.push(move(node, isMain), ...comment(node.data.comment));
      const others = node.siblings[0] === node ? node.siblings.slice(1) : [];
      parts.push(...others.map((each) => h("div", { class: "variation" }, line(each, false))));
    }
    return parts;
  }

  const [first] = study.root.children;
  const empty = h("span", { class: "comment" }, "No moves yet.");
  return [...comment(study.root.data.comment), ...(first ? line(first, true) : [empty])];
}
