// Each game's part of the pages, by the game's name.

/** @import {Editor, Rules, Stage, StageActions} from "../common/types.js" */
import { editor } from "./catchup-editor.js";
import * as catchup from "./catchup.js";
import * as complexity from "./complexity.js";

/**
 * @typedef {object} Game
 * @property {new (rules: Rules, actions: StageActions) => Stage} Stage
 * @property {Editor} editor
 * @property {string[]} legend What the marks on the board mean.
 */

/** @type {Record<string, Game>} */
export const GAMES = { catchup: { ...catchup, editor }, complexity };
