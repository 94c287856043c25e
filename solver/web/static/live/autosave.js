// Saves a study on the server after each change.

/** @import {Review} from "../common/types.js" */
/** @import {State} from "../common/viewer.js" */
import { complain, notify } from "./notices.js";
import { call } from "./server.js";

/** @typedef {{writer: string, count: number}} Revision */

export function newId() {
  return crypto.randomUUID().replaceAll("-", "").slice(0, 12);
}

export class Autosave {
  isDue = false;
  #revision = { writer: newId(), count: 0 };

  /**
   * @param {string} id
   * @param {Revision | null} base The revision that was opened.
   * @param {Review | null} savedReview
   */
  constructor(id, base = null, savedReview = null) {
    this.id = id;
    this.base = base;
    this.savedReview = savedReview;
  }

  /** @param {State} state @returns {Promise<boolean>} Whether the study now has another id. */
  async save(state) {
    const { study, rules, node } = state;
    const { id, base } = this;
    const { review } = study;
    this.isDue = false;
    this.#revision.count += 1;
    const opening = study.root.end.moves.slice(0, 4).join(" ");
    const summary = {
      title: study.title || study.data.origin || opening,
      rules: rules.title,
      turns: study.root.end.depth,
      address: study.address(node),
    };
    const changes = { study, summary, review: review === this.savedReview ? undefined : review };
    try {
      if (await call("save", { id, revision: this.#revision, base, ...changes }, true)) {
        if (id === this.id) this.savedReview = review;
        return false;
      }
    } catch (error) {
      this.isDue = true;
      complain(error);
      return false;
    }
    if (id !== this.id) return false;
    [this.id, this.base, this.savedReview] = [newId(), null, null];
    notify("Another tab has changed this study, so this one goes on in a copy.");
    await this.save(state);
    return true;
  }
}
