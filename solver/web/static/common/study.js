// A game with its variations, and its review if it has one. It knows moves only as text.
// It changes only through edits. Each is plain data, so the history is saved with the study.

/** @import {Change, Edit, History, Place, Review, StudyData, Winner} from "./types.js" */
import { isBare, Node, nodeOf, treeOf } from "./node.js";

export class Study {
  /** Hears of each change that is worth saving. */
  onChange = () => {};
  /** @type {Review | null} */
  #review = null;
  #reviewFits = false;
  /** The changes of the edit that is being made. @type {Change[]} */
  #changes = [];

  /** @param {StudyData} data @param {Review | null} review @param {History | null} history */
  constructor(data, review = null, history = null) {
    this.data = { ...data };
    this.history = history ?? { done: [], undone: [] };
    /** @type {Node[]} */
    const nodes = [];
    for (const { parent, ...rest } of data.nodes) {
      const node = new Node(nodes[parent] ?? null, rest);
      node.parent?.children.push(node);
      nodes.push(node);
    }
    this.root = nodes[0];
    this.review = review;
  }

  /** @returns {StudyData} */
  toJSON() {
    const waiting = [{ node: this.root, parent: -1 }];
    for (const [parent, { node }] of waiting.entries()) {
      waiting.push(...node.children.map((child) => ({ node: child, parent })));
    }
    return { ...this.data, nodes: waiting.map(({ node, parent }) => ({ ...node.data, parent })) };
  }

  /** The study with only the turns up to `last`, and no comments. @param {Node} last @returns {StudyData} */
  upTo(last) {
    const nodes = ["", ...last.moves].map((turn, index) => ({ turn, parent: index - 1 }));
    return { ...this.data, nodes };
  }

  /** The study with only the whole line through `node`. @param {Node} node */
  line(node) {
    return this.upTo(node.end);
  }

  /** @param {Node} node @returns {Place} */
  place(node) {
    return { game: this.data.game, origin: this.data.origin, moves: node.moves };
  }

  get name() {
    return this.data.headers.Title ?? "";
  }

  /** The players, if either has a name. */
  get players() {
    const { white, black } = this.data.players;
    return white === "White" && black === "Black"
      ? ""
      : `\u2068${white}\u2069 – \u2068${black}\u2069`;
  }

  get title() {
    return this.name || this.players;
  }

  /** Whether the main line is a game with a result. Then no edit changes that line. */
  get isFinished() {
    return this.data.result?.moves === this.root.end.moves.join(" ");
  }

  get isInPlay() {
    return Boolean(this.data.play) && !this.isFinished;
  }

  get result() {
    const { result } = this.data;
    if (!result || this.isFinished) return result?.text ?? "";
    return `${result.text}, as recorded for another line`;
  }

  /** The review, unless its turns have been deleted, or the game in play has left them. */
  get review() {
    return this.#reviewFits ? this.#review : null;
  }

  set review(review) {
    this.#review = review;
    this.#changed();
  }

  /** The review even if it does not fit, since an undo may make it fit again. */
  get storedReview() {
    return this.#review;
  }

  /** Whether `node` lies on the line that was reviewed. @param {Node} node */
  isReviewed(node) {
    const moves = this.review?.moves;
    return moves !== undefined && node.path.every((each, index) => each.turn === moves[index]);
  }

  /** @param {Node} node */
  judgements(node) {
    return (this.isReviewed(node) && this.review?.turns[node.depth - 1]) || [];
  }

  /** The node after so many turns of the line that was reviewed. @param {number} turns */
  reviewed(turns) {
    return this.root.follow(this.review?.moves ?? []).path[turns - 1] ?? this.root;
  }

  /** A node as text: its depth, and where its path leaves a line. @param {Node} node */
  address(node) {
    const choices = node.path.map((each) => `${each.depth}.${each.index}`);
    return { turn: String(node.depth), via: choices.filter((c) => !c.endsWith(".0")).join("-") };
  }

  /** The node at an address, or the nearest before it. @param {Record<string, string>} address */
  find({ turn, via = "" }) {
    const choices = Object.fromEntries(via.split("-").map((choice) => choice.split(".")));
    let node = this.root;
    while (node.depth < Number(turn)) {
      const child = node.children[Number(choices[node.depth + 1] ?? 0)];
      if (!child) break;
      node = child;
    }
    return node;
  }

  /** Where the last edit was made. */
  get lastEdited() {
    return this.#at(this.history.done.at(-1)?.after ?? this.root.end.route);
  }

  /**
   * The node after these turns, which are added if they are new. After the end of a game that has
   * players or a result, they go into a variation that repeats its last turn.
   * @param {Node} from @param {string[]} turns
   */
  play(from, turns) {
    const keepsEnd = this.isFinished || this.players !== "";
    const end = keepsEnd ? this.root.end : null;
    return this.#edit(from, () =>
      turns.reduce((node, turn) => {
        if (node === end && node.parent) node = node.twin ?? this.#add(node.parent, node.turn);
        return node.child(turn) ?? this.#add(node, turn);
      }, from),
    );
  }

  /**
   * Makes a turn the last of the game in play. Turns that were taken back stay, as a variation.
   * @param {Node} from @param {string} turn
   * @param {boolean} isReply Whether it is the engine's, which is undone with the edit before it.
   */
  playInGame(from, turn, isReply) {
    const make = () => {
      const known = from.child(turn);
      const node = known && !known.children.length ? known : this.#add(from, turn);
      this.#raise(node, () => 0);
      return node;
    };
    return this.#edit(from, make, isReply);
  }

  /**
   * Gives the main line its result. An end by the rules is undone with the move that brought it.
   * @param {Winner} winner @param {"resign" | null} cause @param {string} text
   */
  finish(winner, cause, text) {
    const { end } = this.root;
    const make = () => {
      this.#set("result", { winner, cause, text, moves: end.moves.join(" ") });
      return end;
    };
    return this.#edit(end, make, cause === null);
  }

  /** Moves the line through `node` up as far as it may go. Returns whether it moved. @param {Node} node */
  promote(node) {
    const [before, { isFinished }] = [node.route.join(), this];
    const isBesideGame = (/** @type {Node} */ each) => isFinished && !each.parent?.branch;
    this.#edit(node, () => {
      this.#raise(node, (each) => (isBesideGame(each) ? Math.min(each.index, 1) : 0));
      return node;
    });
    return node.route.join() !== before;
  }

  /** @param {Node} node */
  canRemove(node) {
    return node.parent !== null && (node.branch !== undefined || !this.isFinished);
  }

  /** Deletes `node` and all that follows it, and returns the node before it. @param {Node} node */
  remove(node) {
    const parent = node.parent ?? node;
    return this.#edit(node, () => {
      if (this.canRemove(node)) this.#delete(node);
      const { twin } = parent;
      if (!twin || !isBare(parent) || parent.index === 0) return parent;
      this.#delete(parent);
      return twin;
    });
  }

  /** @param {string} name @param {Node} at The node on the board, to which an undo returns. */
  rename(name, at) {
    const { Title: present = "", ...headers } = this.data.headers;
    this.#edit(at, () => {
      if (name !== present) this.#set("headers", name ? { ...headers, Title: name } : headers);
      return at;
    });
  }

  /** Undoes the last edit, and returns the node at which it was made. */
  undo() {
    const edit = this.history.done.pop();
    if (!edit) return null;
    for (const change of edit.changes.toReversed())
      this.#apply(/** @type {Change} */ ({ ...change, from: change.to, to: change.from }));
    this.history.undone.push(edit);
    this.#changed();
    return this.#at(edit.before);
  }

  /** Makes the last edit that was undone again, and returns the node that it led to. */
  redo() {
    const edit = this.history.undone.pop();
    if (!edit) return null;
    for (const change of edit.changes) this.#apply(change);
    this.history.done.push(edit);
    this.#changed();
    return this.#at(edit.after);
  }

  /** Records all that `make` changes as one edit. @param {Node} at @param {() => Node} make */
  #edit(at, make, joinsLast = false) {
    const before = at.route;
    if (before.includes(-1)) return at; // The node was deleted, and the server went at that moment.
    this.#changes = [];
    const reached = make();
    if (!this.#changes.length) return reached;
    const { done } = this.history;
    if (!joinsLast) done.push({ changes: [], before, after: [] });
    // An engine's first move has no edit to join. It is part of the start, and cannot be undone.
    const /** @type {Edit | undefined} */ edit = done.at(-1);
    edit?.changes.push(...this.#changes);
    if (edit) edit.after = reached.route;
    this.history.undone = [];
    this.#changed();
    return reached;
  }

  #changed() {
    const moves = this.#review?.moves ?? [];
    const last = this.root.follow(moves);
    const isOutplayed = Boolean(this.data.play) && !last.branch && last.children.length > 0;
    this.#reviewFits = last.depth === moves.length && !isOutplayed;
    this.onChange();
  }

  /** @param {Node} parent @param {string} turn */
  #add(parent, turn) {
    const [route, index] = [parent.route, parent.children.length];
    this.#make({ kind: "branch", route, index, from: null, to: { turn, children: [] } });
    return parent.children[index];
  }

  /** @param {Node} node */
  #delete(node) {
    const route = node.route.slice(0, -1);
    this.#make({ kind: "branch", route, index: node.index, from: treeOf(node), to: null });
  }

  /** Moves each node on the way to `last` among its siblings. @param {Node} last @param {(node: Node) => number} place */
  #raise(last, place) {
    for (const node of last.path) {
      const [route, from, to] = [node.route.slice(0, -1), node.index, place(node)];
      if (from === to) continue;
      this.#make({ kind: "order", route, from, to });
      if (to === 0 && node.twin && isBare(node.twin)) this.#delete(node.twin);
    }
  }

  /** @template {"result" | "headers"} F @param {F} field @param {StudyData[F]} to */
  #set(field, to) {
    this.#make({ kind: "field", field, from: this.data[field], to });
  }

  /** @param {Change} change */
  #make(change) {
    this.#apply(change);
    this.#changes.push(change);
  }

  /** @param {Change} change */
  #apply(change) {
    if (change.kind === "field") {
      this.data = { ...this.data, [change.field]: change.to };
      return;
    }
    const parent = this.#at(change.route);
    const { children } = parent;
    if (change.kind === "order") children.splice(change.to, 0, ...children.splice(change.from, 1));
    else if (change.to) children.splice(change.index, 0, nodeOf(parent, change.to));
    else children.splice(change.index, 1);
  }

  /** @param {number[]} route */
  #at(route) {
    return route.reduce((node, index) => node.children[index], this.root);
  }
}
