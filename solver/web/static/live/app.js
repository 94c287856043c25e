// Which study is open and in which mode, and how the address and the store keep track of that.

/** @import {Mode} from "../common/types.js" */
/** @import {Opened, Opener, Recent} from "./open-dialog.js" */
import { readAddress, writeAddress } from "../common/address.js";
import { Study } from "../common/study.js";
import { Viewer } from "../common/viewer.js";
import { capital, SIDES } from "../common/words.js";
import { AnalysisMode } from "./analysis-mode.js";
import { Autosave, newId } from "./autosave.js";
import { dismiss, notify } from "./notices.js";
import { chooseGame, recentStudies } from "./open-dialog.js";
import { PlayMode } from "./play-mode.js";
import { PracticeMode } from "./practice-mode.js";
import { ReviewingMode } from "./reviewing-mode.js";
import { call, Refusal, source } from "./server.js";

/** @typedef {Record<string, string>} Address */

/** @implements {Opener} */
export class App {
  viewer = new Viewer(source, true);
  /** @type {WeakMap<Study, Autosave>} */
  #savers = new WeakMap();
  /** The game against the engine, which a look at another mode does not end. @type {Address} */
  #playing = {};

  /** @param {number} largest The most bytes that the server reads. */
  constructor(largest) {
    this.largest = largest;
  }

  /** @param {Address} address @param {Study} study @returns {Mode} */
  #mode(address, study) {
    const { viewer } = this;
    if (address.mode === "play") return new PlayMode(viewer, address, () => this.#reviewOwnGame());
    if (address.mode === "review") return new ReviewingMode(viewer, (name) => this.switchTo(name));
    if (address.mode !== "practice" || !study.review?.lessons.length)
      return new AnalysisMode(viewer);
    return new PracticeMode(viewer, study.review, Number(address.lesson) - 1, () => {
      viewer.jump(study.root);
      this.switchTo("review");
    });
  }

  /** @param {string} name */
  switchTo(name) {
    const { viewer } = this;
    return viewer.run(async () => {
      if (viewer.mode.name === name) return;
      const { study, node, draft } = viewer.state;
      if (Object.keys(draft).length && viewer.mode.name !== "review") await viewer.show(node);
      const mode = this.#mode({ ...this.#playing, mode: name }, study);
      viewer.setMode(mode);
      if (mode instanceof PracticeMode) mode.pose();
    });
  }

  async #reviewOwnGame() {
    await this.switchTo("review");
    const { mode } = this.viewer;
    if (mode instanceof ReviewingMode) mode.begin(this.#playing.side);
  }

  /** @param {Opened} opened */
  open(opened) {
    this.viewer.run(() => {
      const saver = new Autosave(newId());
      saver.isDue = true;
      writeAddress({ study: saver.id }, true);
      return this.#showOpened(opened, saver);
    });
  }

  /** @param {Recent} recent */
  resume({ id, summary }) {
    writeAddress({ study: id, ...summary.address }, true);
    this.follow();
  }

  /** Shows what the address names: a saved study, or else what the command was given. */
  follow() {
    const address = readAddress();
    this.viewer.run(async () => {
      const saved = address.study && (await call("load", { id: address.study }));
      if (!saved) return this.#showStart(address);
      const saver = new Autosave(address.study, saved.revision, saved.review);
      return this.#show(new Study(saved.study, saved.review), saver, address);
    });
  }

  /** @param {Address} address */
  async #showStart(address) {
    const start = await call("start");
    const saver = new Autosave(address.study ?? newId());
    if (start.games) {
      const { study } = await call("setup");
      await this.#showOpened({ study, moves: [], notes: [] }, saver);
      return chooseGame(start, (query) => call("start", query), this);
    }
    await this.#showOpened(start, saver, address);
    if (address.study || start.study.nodes.length > 1 || start.study.origin) return;
    const [last] = await recentStudies();
    if (last)
      notify(`Your last study: ${last.summary.title}`, {
        label: "Continue",
        act: () => this.resume(last),
      });
  }

  /** @param {Opened} opened @param {Autosave} saver @param {Address} address */
  async #showOpened({ study: data, moves, notes }, saver, address = {}) {
    const study = new Study(data);
    const node = study.play(study.root, moves);
    await this.#show(study, saver, address, address.turn ? study.find(address) : node);
    if (notes.length) notify(notes.map(capital).join(". "));
  }

  /** @param {Study} study @param {Autosave} saver @param {Address} address */
  async #show(study, saver, address, node = study.find(address)) {
    const draft = Object.fromEntries(
      SIDES.filter((side) => address[side]).map((side) => [side, address[side]]),
    );
    const drafted = await source.view(study.place(node), draft).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
    study.onChange = () => (saver.isDue = true);
    this.#savers.set(study, saver);
    this.#playing = {};
    dismiss();
    const isOpen = drafted && !drafted.complete;
    await this.viewer.open(study, node, this.#mode(address, study), isOpen ? draft : {});
  }

  /** Brings the address and the store up to date. */
  record() {
    const { mode, state } = this.viewer;
    const saver = this.#savers.get(state.study);
    if (mode instanceof PlayMode) this.#playing = mode.address();
    writeAddress({
      study: saver?.id ?? "",
      ...state.study.address(state.node),
      ...state.draft,
      mode: mode.name === "analyse" ? "" : mode.name,
      ...mode.address?.(),
    });
    if (saver?.isDue) saver.save(state).then((isCopy) => isCopy && this.record());
  }
}
