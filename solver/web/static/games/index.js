// Each game's part of the pages, by the game's name.

/** @import {Child} from "../common/dom.js" */
/** @import {Editor, EditorActions, Rules, Stage, StageActions} from "../common/types.js" */
import * as catchupEditor from "./catchup-editor.js";
import * as catchupRules from "./catchup-rules.js";
import * as catchup from "./catchup.js";
import * as complexityEditor from "./complexity-editor.js";
import * as complexityRules from "./complexity-rules.js";
import * as complexity from "./complexity.js";

/**
 * @typedef {object} Game
 * @property {new (rules: Rules, actions: StageActions) => Stage} Stage
 * @property {new (actions: EditorActions) => Editor} Editor
 * @property {boolean} [hasOpenings] Whether the explorer knows its turns.
 * @property {string} goal How to win, in a line.
 * @property {(rules: Rules) => Child[]} howToPlay
 * @property {Record<"move" | "turn" | "moves" | "rules", string>} examples Of the notation.
 * @property {string[]} legend What the marks on the board mean.
 */

/** @type {Record<string, Game>} */
export const GAMES = {
  catchup: { ...catchup, ...catchupEditor, ...catchupRules },
  complexity: { ...complexity, ...complexityEditor, ...complexityRules },
};
