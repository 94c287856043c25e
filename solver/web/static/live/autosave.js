// Saves a study on the server after each change, and knows whether that has worked.

/** @import {Study} from "../common/study.js" */
/** @import {Review} from "../common/types.js" */
import { complain, notify } from "./notices.js";
import { call } from "./server.js";

/** @typedef {{writer: string, count: number}} Revision */

export function newId() {
  return crypto.randomUUID().replaceAll("-", "").slice(0, 12);
}

export class Autosave {
  /** Hears that the status or the id has changed. */
  onStatus = () => {};
  #writer = newId();
  #changes = 0;
  #sentChanges = 0;
  #savedChanges = 0;
  #hasFailed = false;
  #isDeleted = false;
  /** The review that the server has, if that is known. @type {Review | null | undefined} */
  #savedReview;

  /** @param {string} id @param {Study} study @param {Revision | null} base The stored revision that was opened. */
  constructor(id, study, base = null) {
    this.id = id;
    this.study = study;
    this.base = base;
    if (base) this.#savedReview = study.storedReview;
    study.onChange = () => this.keep();
  }

  /** @returns {"unchanged" | "saving" | "saved" | "failed" | "deleted"} */
  get status() {
    if (this.#savedChanges < this.#changes) return this.#hasFailed ? "failed" : "saving";
    if (this.#isDeleted) return "deleted";
    return this.base || this.#changes ? "saved" : "unchanged";
  }

  /** Whether the page has changes that the server has not. */
  get isBehind() {
    return this.#savedChanges < this.#changes;
  }

  /** Stores the study. Changes that are made in one go are sent together. */
  keep() {
    this.#changes += 1;
    queueMicrotask(() => this.#sentChanges < this.#changes && this.#send());
    this.onStatus();
  }

  /** Tries a failed save again, or notices that the study was deleted, perhaps in another tab. */
  async check() {
    if (this.status === "failed") return this.#send();
    const [status, changes] = [this.status, this.#changes];
    const isStored = await call("is_stored", { id: this.id });
    if (isStored || status !== "saved" || changes !== this.#changes) return;
    this.#isDeleted = true;
    this.onStatus();
    await call("hold", { id: this.id, study: this.study });
  }

  async #send() {
    const { id, base, study } = this;
    const [count, review] = [(this.#sentChanges = this.#changes), study.storedReview];
    const asked = {
      id,
      base,
      study,
      revision: { writer: this.#writer, count },
      summary: { address: study.address(study.lastEdited) },
      history: study.history,
      review: review === this.#savedReview ? undefined : review,
    };
    const answer = await call("save", asked, true).catch((error) => {
      if (!this.#hasFailed) complain(error);
    });
    if (id !== this.id) return;
    this.#hasFailed = !answer;
    if (answer === "saved") {
      if (count > this.#savedChanges) [this.#savedChanges, this.#savedReview] = [count, review];
      this.#isDeleted = false;
    } else if (answer) {
      if (answer === "conflict") {
        [this.id, this.base] = [newId(), null];
        notify("Another tab has changed this study, so this one goes on in a copy.");
      }
      this.#savedReview = undefined;
      this.#send();
    }
    this.onStatus();
  }
}
