// A game with its variations, and its review if it has one. It knows moves only as text.

/** @import {NodeData, Place, Review, StudyData} from "./types.js" */

export class Node {
  /** The first goes on with this line. @type {Node[]} */
  children = [];
  depth = 0;

  /** @param {Node | null} parent @param {Omit<NodeData, "parent">} data */
  constructor(parent, data) {
    this.parent = parent;
    this.data = data;
    this.turn = data.turn;
    if (parent) this.depth = parent.depth + 1;
  }

  /** The nodes from the first turn to this one. */
  get path() {
    const path = [];
    for (let /** @type {Node} */ node = this; node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  get moves() {
    return this.path.map((node) => node.turn);
  }

  get end() {
    /** @type {Node} */
    let node = this;
    while (node.children[0]) node = node.children[0];
    return node;
  }

  get siblings() {
    return this.parent?.children ?? [this];
  }

  /** The first node of the variation that this one is in. None on the main line. */
  get branch() {
    return this.path.findLast((node) => node.siblings[0] !== node);
  }

  /** @param {string} turn */
  child(turn) {
    return this.children.find((child) => child.turn === turn);
  }
}

export class Study {
  /** Hears of each change that is worth saving. */
  onChange = () => {};

  /** @param {StudyData} data @param {Review | null} review */
  constructor(data, review = null) {
    this.data = data;
    this.review = review;
    /** @type {Node[]} */
    const nodes = [];
    for (const { parent, ...rest } of data.nodes) {
      const node = new Node(nodes[parent] ?? null, rest);
      node.parent?.children.push(node);
      nodes.push(node);
    }
    this.root = nodes[0];
  }

  /** @returns {StudyData} */
  toJSON() {
    const waiting = [{ node: this.root, parent: -1 }];
    for (const [parent, { node }] of waiting.entries()) {
      waiting.push(...node.children.map((child) => ({ node: child, parent })));
    }
    return { ...this.data, nodes: waiting.map(({ node, parent }) => ({ ...node.data, parent })) };
  }

  /** @param {Node} node @returns {Place} */
  place(node) {
    return { game: this.data.game, origin: this.data.origin, moves: node.moves };
  }

  /** The players, if either has a name. */
  get title() {
    const { white, black } = this.data.players;
    return white === "White" && black === "Black"
      ? ""
      : `\u2068${white}\u2069 – \u2068${black}\u2069`;
  }

  get result() {
    const { result } = this.data;
    return result?.moves === this.root.end.moves.join(" ") ? result.text : "";
  }

  /** The node after these turns, which is added if it is new. @param {Node} node @param {string[]} turns */
  play(node, turns) {
    let isNew = false;
    for (const turn of turns) {
      let child = node.child(turn);
      if (!child) {
        node.children.push((child = new Node(node, { turn })));
        isNew = true;
      }
      node = child;
    }
    if (isNew) this.onChange();
    return node;
  }

  /** Makes the line through `node` the main line. @param {Node} node */
  promote(node) {
    for (const each of node.path) {
      each.siblings.unshift(...each.siblings.splice(each.siblings.indexOf(each), 1));
    }
    this.onChange();
  }

  /** Deletes `node` and all that follows it. Returns how to undo that. @param {Node} node */
  remove(node) {
    const { siblings } = node;
    const index = siblings.indexOf(node);
    siblings.splice(index, 1);
    this.onChange();
    return () => {
      const twin = node.parent?.child(node.turn);
      if (twin) siblings.splice(siblings.indexOf(twin), 1, node);
      else siblings.splice(index, 0, node);
      this.onChange();
    };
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
    return this.play(this.root, this.review?.moves.slice(0, turns) ?? []);
  }

  /** A node as text: its depth, and where its path leaves a line. @param {Node} node */
  address(node) {
    const choices = node.path.map((each) => `${each.depth}.${each.siblings.indexOf(each)}`);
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
}
