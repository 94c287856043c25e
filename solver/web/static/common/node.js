// A turn in the tree of a study.

/** @import {NodeData, Tree} from "./types.js" */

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

  /** Which child to take at each turn to get here. */
  get route() {
    return this.path.map((node) => node.index);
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

  get index() {
    return this.siblings.indexOf(this);
  }

  /** The first node of the variation that this one is in. None on the main line. */
  get branch() {
    return this.path.findLast((node) => node.index > 0);
  }

  /** Another node for the same turn. Moves that are tried after a game's end hang from one. */
  get twin() {
    return this.siblings.find((each) => each !== this && each.turn === this.turn);
  }

  /** @param {string} turn */
  child(turn) {
    return this.children.find((child) => child.turn === turn);
  }

  /** The node after as many of these turns as the tree has. @param {string[]} turns @returns {Node} */
  follow([turn, ...rest]) {
    const ends = this.children.filter((each) => each.turn === turn).map((n) => n.follow(rest));
    return ends.reduce((deepest, end) => (end.depth > deepest.depth ? end : deepest), this);
  }
}

/** Whether a node holds nothing but its turn. @param {Node} node */
export function isBare({ children, data }) {
  return !(children.length || data.comment || data.starting_comment || data.glyphs?.length);
}

/** @param {Node} node @returns {Tree} */
export function treeOf(node) {
  return { ...node.data, children: node.children.map(treeOf) };
}

/** @param {Node} parent @param {Tree} tree */
export function nodeOf(parent, { children, ...data }) {
  const node = new Node(parent, data);
  node.children = children.map((child) => nodeOf(node, child));
  return node;
}
