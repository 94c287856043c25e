// The panel in which the engine analyses the position on the board.

/** @import {Analysis, Candidate, Mode, Scene, Side} from "../common/types.js" */
/** @import {Viewer} from "../common/viewer.js" */
import { GAMES } from "../games/index.js";
import { mixTable, turnsTable } from "../common/candidates.js";
import { chanceBar } from "../common/chance.js";
import { button, h } from "../common/dom.js";
import { openHelp } from "../common/page.js";
import { badge, capital, counted, SIDES } from "../common/words.js";
import { explain } from "./notices.js";
import { job } from "./server.js";

const MOVES_SHOWN = 5;
const TURNS_PREVIEWED = 3;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
let isOn = true; // The choice outlasts a game.

/** @implements {Mode} */
export class AnalysisMode {
  name = "analyse";
  /** Always of the position on the board. @type {Analysis | null} */
  #analysis = null;
  #asked = "";
  #stop = new AbortController();
  #problem = "";
  #isSearching = false;
  #showsAll = false;
  /** Where in the table the pointer is. @type {{rank: number, length: number} | null} */
  #resting = null;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  update() {
    const { study, node, view } = this.viewer.state;
    // In a turn in which both move, the analysis covers every draft.
    const asked = { place: study.place(node), draft: view.movers.length > 1 ? {} : view.moves };
    const isWanted = isOn && !document.hidden && view.movers.length > 0;
    const key = JSON.stringify([asked, isWanted]);
    if (key === this.#asked && !this.#problem) return;
    this.leave();
    this.#asked = key;
    this.#analysis = this.#resting = null;
    this.#problem = "";
    this.#isSearching = isWanted;
    if (isWanted) this.#watch({ ...asked, next_turn: node.children[0]?.turn });
  }

  /** @param {object} asked */
  async #watch(asked) {
    const { signal } = (this.#stop = new AbortController());
    await job("watch", asked, signal, (analysis) => {
      this.#analysis = analysis;
      this.viewer.redraw();
    }).catch((error) => (this.#problem = explain(error)));
    if (signal.aborted) return;
    this.#isSearching = false;
    this.viewer.redraw();
  }

  leave() {
    this.#stop.abort();
  }

  submit() {
    return this.viewer.playDraft();
  }

  takeBack() {
    return this.viewer.takeBack(SIDES);
  }

  /** @returns {Partial<Scene>} */
  scene() {
    const { movers: sides } = this.viewer.state.view;
    if (!isOn) return { sides };
    const { candidates = {}, heat = {}, ownership = {} } = this.#analysis ?? {};
    const { rank = -1, length = 1 } = this.#resting ?? {};
    const line = candidates[sides[0]]?.[rank]?.line;
    const preview = line?.slice(0, length === 1 ? TURNS_PREVIEWED : length);
    return { sides, candidates, overlays: { heat, ownership }, preview };
  }

  render() {
    const { study, node, view } = this.viewer.state;
    const analysis = this.#analysis;
    if (view.winner) {
      const score = { white: 1, draw: 0.5, black: 0 }[view.winner];
      return [chanceBar({ score, winner: view.winner, margin: null }, "", true)];
    }
    const faults = study.judgements(node).filter((each) => each.mark);
    const verdicts = faults.map((each) =>
      h("span", {}, `${capital(each.side)}'s ${each.move} `, badge(each)),
    );
    const toggle = button(isOn ? "Pause engine" : "Start engine", () => this.onKey("e"), {
      class: "small",
    });
    const foot = h(
      "div",
      { class: "row foot engine" },
      h("small", { class: "work" }, this.#work()),
      toggle,
    );
    if (!isOn) return [h("p", { class: "faint" }, "The engine is paused."), foot];
    const figures =
      analysis && (view.movers.length > 1 ? this.#mixes(analysis) : this.#turns(analysis));
    const { rules } = this.viewer.state;
    const learn = button("How to play", () => openHelp(this.viewer.state), { class: "link" });
    return [
      !study.root.children.length && h("p", { class: "goal" }, `${GAMES[rules.name].goal} `, learn),
      h("div", { "data-position": analysis?.position }, chanceBar(analysis, this.#basis())),
      h("div", { class: "figures" }, figures),
      h("p", { class: "faint" }, [this.#problem, ...(analysis?.notes ?? [])].join(" ").trim()),
      h("div", { class: "row faint" }, verdicts),
      foot,
    ];
  }

  #basis() {
    const { view } = this.viewer.state;
    const analysis = this.#analysis;
    if (!analysis || analysis.winner) return "";
    if (analysis.book) return "Estimate, from the opening book";
    if (analysis.estimate != null) return "Estimate for the whole game";
    if (analysis.certificate)
      return `Over the next ${counted(analysis.certificate.horizon, "turn")}`;
    const isHalfMade = view.movers.length === 1 && view.turn;
    return isHalfMade ? "Estimate, with the best finish found" : "Estimate, at best play";
  }

  #work() {
    const { nodes, seconds = 0, certificate } = this.#analysis ?? {};
    // Such an engine reports only whole horizons, so its count would seem stuck.
    if (certificate && this.#isSearching) return `Looking ${certificate.horizon + 1} turns ahead…`;
    if (!nodes) return "";
    const pace =
      this.#isSearching && seconds ? `${COMPACT.format(nodes / seconds)} a second` : "done";
    return `${COMPACT.format(nodes)} nodes, ${pace}`;
  }

  /** @param {Analysis} analysis */
  #turns({ candidates }) {
    const { viewer } = this;
    const { node, view } = viewer.state;
    const [side] = view.movers;
    return turnsTable(side, candidates[side] ?? [], {
      title: view.turn ? "Best finishes" : undefined,
      played: view.turn ? undefined : node.children[0]?.turn,
      choose: (turns) => this.#play(turns),
      rest: (at) => {
        this.#resting = at;
        viewer.redraw();
      },
    });
  }

  /** Plays turns that the engine gave for the position now on the board. @param {string[]} turns */
  #play(turns) {
    const { study, node } = this.viewer.state;
    this.viewer.go((at) => (at === node ? study.play(node, turns) : null));
  }

  /** @param {Analysis} analysis */
  #mixes(analysis) {
    const { viewer } = this;
    const { node, view } = viewer.state;
    const tables = SIDES.map((side) => {
      const all = byOdds(analysis, side);
      const count = Math.max(MOVES_SHOWN, all.findLastIndex((each) => each.probability > 0) + 1);
      const chosen = view.moves[side] ?? "";
      const shown = all.filter(
        (each, rank) => this.#showsAll || rank < count || each.move === chosen,
      );
      const choose = (/** @type {string[]} */ [move]) =>
        viewer.run(
          () =>
            viewer.state.node === node &&
            viewer.show(node, { ...viewer.state.draft, [side]: move }),
        );
      return mixTable(side, shown, { chosen, choose });
    });
    const toggle = () => {
      this.#showsAll = !this.#showsAll;
      viewer.redraw();
    };
    return [
      h("p", { class: "certificate faint" }, certificate(analysis)),
      h("div", { class: "pair" }, tables),
      button(this.#showsAll ? "Show fewer moves" : "Show every move", toggle, { class: "link" }),
    ];
  }

  /** @param {string} key */
  onKey(key) {
    const analysis = this.#analysis;
    if (key === "e") {
      isOn = !isOn;
      this.update();
      this.viewer.redraw();
    } else if (key === " " && analysis) {
      const moves = this.viewer.state.view.movers.map((side) => byOdds(analysis, side)[0]?.move);
      if (moves.every(Boolean)) this.#play([moves.join("/")]);
    } else return key === " ";
    return true;
  }
}

/** @param {Analysis} analysis @param {Side} side @returns {Candidate[]} */
function byOdds({ candidates }, side) {
  return (candidates[side] ?? []).toSorted((a, b) => b.probability - a.probability);
}

/** @param {Analysis} analysis */
function certificate({ certificate, score, winner }) {
  if (!certificate || score === null) return "These odds are not certified.";
  const turns = counted(certificate.horizon, "turn");
  if (winner) return `The result is forced within ${turns}.`;
  const points = (/** @type {number} */ bound) => (Math.ceil(bound * 1e4) / 100).toFixed(2);
  const loss = Math.max(...certificate.mix_losses);
  const open = certificate.unfinished ? ", an open game counting half" : "";
  const value = `Certified over ${turns}${open}: White scores ${(100 * score).toFixed(1)}%`;
  const error = certificate.score_error
    ? `, to within ${points(certificate.score_error)} points`
    : "";
  const risk = loss
    ? ` Against the best replies, these odds lose at most ${points(loss)} points.`
    : "";
  return `${value}${error}.${risk}`;
}
