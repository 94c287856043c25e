// Which study is open and in which mode, and how the address and the store keep track of that.

/** @import {Node} from "../common/node.js" */
/** @import {Mode, StudyData} from "../common/types.js" */
/** @import {Listed} from "./study-list.js" */
import { readAddress, writeAddress } from "../common/address.js";
import { beginRequest, closeDialog } from "../common/page.js";
import { Study } from "../common/study.js";
import { Viewer } from "../common/viewer.js";
import { capital, SIDES } from "../common/words.js";
import { AnalysisMode } from "./analysis-mode.js";
import { Autosave, newId } from "./autosave.js";
import { BookMode } from "./book-mode.js";
import { dismiss, notify } from "./notices.js";
import { chooseGame } from "./open-dialog.js";
import { PlayMode } from "./play-mode.js";
import { PracticeMode } from "./practice-mode.js";
import { ReviewingMode } from "./reviewing-mode.js";
import { call, Refusal, source } from "./server.js";
import { TrainMode } from "./train-mode.js";

/** @typedef {Record<string, string>} Address */
/** @typedef {{study: StudyData, moves: string[], notes: string[]}} Opened */

export class App {
  viewer = new Viewer(source, true);
  /** Hears that the status of a save has changed. */
  onStatus = () => {};
  /** The open study's. @type {Autosave | undefined} */
  saver;
  /** Those of studies that were left before their changes had been saved. @type {Autosave[]} */
  #leftBehind = [];
  /** The file of several games that was last opened, by its id on the server. @type {string | undefined} */
  file;
  /** How many addresses the browser has reached that the board has not begun to show. */
  #waitingAddresses = 0;

  /** @param {number} largest The most bytes that the server reads. */
  constructor(largest) {
    this.largest = largest;
    this.viewer.onTry = () => this.switchTo("analyse");
  }

  /** The studies whose latest changes are only in this page. */
  get unsaved() {
    return [...this.#leftBehind, this.saver].flatMap((saver) => (saver?.isBehind ? [saver] : []));
  }

  /** @param {Address} address @param {Study} study @returns {Mode} */
  #mode(address, study) {
    const { viewer } = this;
    if (address.mode === "play") {
      const begin = (/** @type {StudyData} */ game) => this.create(game, { mode: "play" });
      return new PlayMode(viewer, study, begin, () => this.#reviewOwnGame());
    }
    if (address.mode === "train")
      return new TrainMode(viewer, (study) => this.open({ study, moves: [], notes: [] }));
    if (address.mode === "book") return new BookMode(viewer, () => this.file);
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
      // Training has put its own position on the board.
      if (this.saver && this.saver.study !== viewer.state.study)
        await this.#show(this.saver, { ...readAddress(), mode: "" });
      const { study, node, draft } = viewer.state;
      if (name === "play" && study.isInPlay) await viewer.show(study.root.end);
      else if (Object.keys(draft).length && viewer.mode.name !== "review") await viewer.show(node);
      const mode = this.#mode({ mode: name }, study);
      viewer.setMode(mode);
      if (mode instanceof PracticeMode) mode.pose();
    });
  }

  async #reviewOwnGame() {
    const { viewer } = this;
    viewer.go(() => viewer.state.study.root.end);
    await this.switchTo("review");
    if (viewer.mode instanceof ReviewingMode) viewer.mode.begin(viewer.state.study.data.play?.side);
  }

  /** Shows a game that was read. It becomes a study only when it is changed. @param {Opened} opened */
  open(opened) {
    return this.viewer.run(() => {
      const id = newId();
      writeAddress({ study: id }, true);
      return this.#showOpened(opened, id);
    });
  }

  /** Shows a new study, by default at its end, and stores it at once. @param {StudyData} data @param {Address} address */
  create(data, address = {}) {
    return this.viewer.run(() => {
      const saver = new Autosave(newId(), new Study(data));
      writeAddress({ study: saver.id }, true);
      saver.keep();
      return this.#show(saver, address, address.turn ? undefined : saver.study.root.end);
    });
  }

  /** @param {Listed} listed */
  resume({ id, summary, in_play, turns }) {
    const place = in_play ? { turn: String(turns), mode: "play" } : summary.address;
    this.viewer.run(() => {
      writeAddress({ study: id, ...place }, true);
      return this.#showAddress(readAddress());
    });
  }

  /** Shows what the address names, after a reload, Back or Forward. */
  follow() {
    const address = readAddress();
    closeDialog();
    const wantsChooser = beginRequest();
    this.#waitingAddresses += 1;
    this.viewer.run(() => {
      this.#waitingAddresses -= 1;
      return this.#showAddress(address, wantsChooser);
    });
  }

  /** @param {Address} address @param {() => boolean} wantsChooser */
  async #showAddress(address, wantsChooser = () => false) {
    const { study: id } = address;
    if (address.file) this.file ??= address.file;
    const unsaved = this.unsaved.find((saver) => saver.id === id);
    if (unsaved) return this.#show(unsaved, address);
    const saved = id && (await call("load", { id }));
    if (!saved) return this.#showStart(address, wantsChooser);
    const study = new Study(saved.study, saved.review, saved.history);
    return this.#show(new Autosave(id, study, saved.revision), address);
  }

  /**
   * Shows what the command was given.
   * @param {Address} address
   * @param {() => boolean} wantsChooser Whether a list of games may still open by itself.
   */
  async #showStart(address, wantsChooser) {
    const start = await call("choose");
    if (start.games) this.file ??= start.file;
    const opened = start.games ? { ...(await call("setup")), moves: [], notes: [] } : start;
    await this.#showOpened(opened, newId(), address.study ? {} : address);
    if (address.study) notify("That study is no longer stored.");
    else if (start.games) {
      if (wantsChooser()) chooseGame(start, this);
    } else if (start.study.nodes.length === 1 && !start.study.origin) await this.#offerLastStudy();
  }

  async #offerLastStudy() {
    const [last] = (await call("studies", { count: 1 })).studies;
    if (last?.opens)
      notify(`Your last study: ${last.title}`, { label: "Continue", act: () => this.resume(last) });
  }

  /** @param {Opened} opened @param {string} id @param {Address} address */
  async #showOpened({ study: data, moves, notes }, id, address = {}) {
    const study = new Study(data);
    const node = study.play(study.root, moves);
    await call("hold", { id, study });
    await this.#show(new Autosave(id, study), address, address.turn ? undefined : node);
    if (notes.length) notify(notes.map(capital).join(". "));
  }

  /** @param {Autosave} saver @param {Address} address @param {Node} node */
  async #show(saver, address, node = saver.study.find(address)) {
    const { study } = saver;
    const draft = Object.fromEntries(
      SIDES.filter((side) => address[side]).map((side) => [side, address[side]]),
    );
    const drafted = await source.view(study.place(node), draft).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
    this.#leftBehind = this.unsaved.filter((each) => each !== saver);
    this.saver = saver;
    let { id } = saver;
    saver.onStatus = () => {
      this.onStatus();
      // After a conflict with another tab, the study goes on under a new id.
      if (saver.id !== id && readAddress().study === id) this.record();
      id = saver.id;
    };
    dismiss();
    const isOpen = drafted && !drafted.complete;
    await this.viewer.open(study, node, this.#mode(address, study), isOpen ? draft : {});
  }

  /** Brings the address up to date, unless another study is on its way to the board. */
  record() {
    const { mode, state } = this.viewer;
    if (this.#waitingAddresses || this.saver?.study !== state.study) return;
    writeAddress({
      study: this.saver.id,
      ...state.study.address(state.node),
      ...state.draft,
      mode: mode.name === "analyse" ? "" : mode.name,
      ...mode.address?.(),
      file: this.file ?? "",
    });
  }

  /** Asks the server whether all is still stored. That also shows whether it is still there. */
  check() {
    const savers = new Set([...this.unsaved, this.saver]);
    return Promise.allSettled([...savers].map((saver) => saver?.check()));
  }
}
