"use strict";

// Every turn is already rendered, in a <template>. This only chooses what to show.
class GameView {
  constructor(root) {
    this.root = root;
    this.turns = [...root.querySelectorAll("template.turn")];
    this.last = this.turns.length - 1;
    this.turn = 0;
    root.addEventListener("click", (event) => this.onClick(event));
    this.find(".heat-switch input").addEventListener("change", (event) =>
      root.classList.toggle("without-heat", !event.target.checked),
    );
    const plot = this.find(".plot");
    plot.addEventListener("pointerdown", (event) => this.onGraph(event));
    plot.addEventListener("pointermove", (event) => event.buttons && this.onGraph(event));
    const hasHeat = this.turns.some((turn) => turn.content.querySelector(".heat"));
    this.find(".heat-switch").hidden = !hasHeat;
    this.find("[data-go=fault]").disabled = !this.turns.some((turn) => "mistake" in turn.dataset);
    this.showTurn(0);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  go(where) {
    const targets = { first: 0, previous: this.turn - 1, next: this.turn + 1, last: this.last };
    this.showTurn(where === "fault" ? this.nextMistake() : targets[where]);
  }

  nextMistake() {
    const mistakes = this.turns.flatMap((turn, index) => ("mistake" in turn.dataset ? index : []));
    return mistakes.find((index) => index > this.turn) ?? mistakes[0] ?? this.turn;
  }

  showTurn(turn) {
    this.turn = clamp(turn, this.last);
    const content = this.turns[this.turn].content;
    this.views = [...content.querySelectorAll("svg[data-label]")];
    this.find(".views").replaceChildren(...this.views.map(viewButton));
    this.find(".panel").replaceChildren(content.querySelector(".notes").cloneNode(true));
    this.find(".counter").textContent = `${this.turn} / ${this.last}`;
    this.find(".cursor").style.left = `${(100 * this.turn) / Math.max(this.last, 1)}%`;
    for (const button of this.root.querySelectorAll("button[data-turn]")) {
      button.setAttribute("aria-current", Number(button.dataset.turn) === this.turn);
    }
    this.scrollToCurrentMove();
    this.showView(0);
  }

  scrollToCurrentMove() {
    const list = this.find(".moves");
    const current = list.querySelector("[aria-current=true]");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  showView(view) {
    this.view = view % this.views.length;
    [...this.find(".views").children].forEach((button, index) =>
      button.setAttribute("aria-pressed", index === this.view),
    );
    this.scenes = [...this.views[this.view].children];
    this.showStep(this.scenes.length - 1);
  }

  showStep(step) {
    this.step = clamp(step, this.scenes.length - 1);
    const scene = this.scenes[this.step];
    this.find(".scene").replaceChildren(scene.cloneNode(true));
    this.find(".caption").textContent = scene.dataset.caption;
    this.find(".steps").classList.toggle("single", this.scenes.length === 1);
  }

  // Stepping on from the last scene starts again, so that a replay runs with one key.
  stepBy(steps) {
    this.showStep((this.step + steps + this.scenes.length) % this.scenes.length);
  }

  onClick(event) {
    const { go, step, turn, view } = event.target.closest("button")?.dataset ?? {};
    if (go) this.go(go);
    if (step) this.stepBy(Number(step));
    if (view) this.showView(Number(view));
    if (turn) {
      this.showTurn(Number(turn));
      this.find(".board").scrollIntoView({ block: "nearest" });
    }
  }

  onGraph(event) {
    const box = this.find(".plot").getBoundingClientRect();
    const nearest = Math.round(((event.clientX - box.left) / box.width) * this.last);
    const marked = event.type === "pointerdown" ? event.target.dataset.turn : undefined;
    this.showTurn(Number(marked ?? nearest));
  }

  // Returns whether the key was one of ours.
  onKey(key) {
    const turns = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last", m: "fault" };
    const steps = { ArrowUp: -1, ArrowDown: 1 };
    if (key in turns) this.go(turns[key]);
    else if (key in steps && this.scenes.length > 1) this.stepBy(steps[key]);
    else if (key === "v") this.showView(this.view + 1);
    else return false;
    return true;
  }
}

function clamp(value, most) {
  return Math.max(0, Math.min(value, most));
}

function viewButton(view, index) {
  const button = document.createElement("button");
  button.type = "button";
  button.dataset.view = index;
  button.textContent = view.dataset.label;
  return button;
}

const articles = [...document.querySelectorAll("article.game")];
const opened = new Map();
let current;

function showGame(index) {
  articles.forEach((article, each) => (article.hidden = each !== index));
  if (!opened.has(index)) opened.set(index, new GameView(articles[index]));
  current = opened.get(index);
}

const chooser = document.querySelector(".games select");
chooser?.addEventListener("change", () => {
  showGame(chooser.selectedIndex);
  chooser.blur();
});
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === chooser) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (current.onKey(key)) event.preventDefault();
});
showGame(chooser?.selectedIndex ?? 0);
