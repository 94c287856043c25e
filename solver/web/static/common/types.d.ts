// What the server sends, and what the parts of a page ask of each other. Scores are White's.

export type Side = "white" | "black";
export type Winner = Side | "draw";

/** The moves, or parts of moves, chosen for a turn that has not been played yet. */
export type Draft = Partial<Record<Side, string>>;

/** A position, by the way to it. */
export interface Place {
  game: string;
  origin: string | null;
  moves: string[];
}

export interface Rules {
  name: string;
  spec: string;
  title: string;
  /** For Catchup the rows of cells; for Complexity also the walls and the tanks' start. */
  geometry: {
    rows: string[][];
    walls?: string[];
    tanks?: string[];
    presets?: { name: string; spec: string; about: string }[];
  };
}

/** A position with a draft on it, as the rules see it. */
export interface View {
  position: string;
  movers: Side[];
  winner: Winner | null;
  /** The draft in the usual notation, and as a whole turn once every mover has a move. */
  moves: Draft;
  turn: string | null;
  /** Whether nothing is left to choose or to look at before the turn is played. */
  complete?: boolean;
}

export interface CatchupView extends View {
  /** Largest first. A group's first cell carries its size. */
  groups: Record<Side, string[][]>;
  last: string[];
  stones: number;
  placed: string[];
  gives_three: boolean;
  /** The cells on which one more stone would give three. */
  three_cells: string[];
}

export interface ReplayStep {
  /** White 1, White 2, Black 1 and Black 2 before the shots, like `a2U`. */
  tanks: (string | null)[];
  blocked: { tank: number; way: string }[];
  shots: [shooter: number, victim: number][];
  caption: string;
}

export interface ComplexityView extends View {
  lists: Record<Side, string[]>;
  /** Where each list's newest order stands, from 0. */
  newest: Partial<Record<Side, number>>;
  /** How many leading places no new order may take. */
  closed?: number;
  steps: ReplayStep[];
  outcome: string;
}

export interface Figures {
  score: number | null;
  winner: Winner | null;
  margin: number | null;
  estimate?: number | null;
  practical?: number;
}

export interface Candidate extends Figures {
  move: string;
  probability: number;
  visits: number;
  line: string[];
  same_as: string[];
  /** Of the players between whom `practical` holds. */
  level?: number;
  /** A fact about the move, such as that it gives three. */
  note: string;
}

export interface Overlays {
  heat: Record<string, number>;
  ownership: Record<string, number>;
}

export interface Analysis extends Figures, Overlays {
  position: string;
  nodes: number | null;
  seconds: number;
  candidates: Partial<Record<Side, Candidate[]>>;
  certificate: {
    horizon: number;
    unfinished: number;
    score_error: number;
    mix_losses: number[];
  } | null;
  book: boolean;
  notes: string[];
}

export interface StudyData {
  game: string;
  origin: string | null;
  players: Record<Side, string>;
  /** The recorded result, which holds for the line that it was recorded for. */
  result: { winner: Winner | null; cause: string | null; text: string; moves: string } | null;
  date: string;
  headers: Record<string, string>;
  opening_turns: number;
  /** In a game against the engine, the person's side and the engine's level. */
  play: { side: Side; level: number } | null;
  /** The root first, and each parent before its children. */
  nodes: NodeData[];
}

export interface NodeData {
  parent: number;
  turn: string;
  comment?: string;
  starting_comment?: string;
  glyphs?: number[];
}

export type Tree = Omit<NodeData, "parent"> & { children: Tree[] };

/** The smallest step of an edit. Swapping `from` and `to` undoes it. A route leads to a parent. */
export type Change =
  | { kind: "branch"; route: number[]; index: number; from: Tree | null; to: Tree | null }
  | { kind: "order"; route: number[]; from: number; to: number }
  | { kind: "field"; field: string; from: unknown; to: unknown };

/** What one undo takes back, with the routes to the node on the board before and after it. */
export interface Edit {
  changes: Change[];
  before: number[];
  after: number[];
}

export interface History {
  done: Edit[];
  undone: Edit[];
}

/** Something that might have been played, to look at without leaving the game. */
export interface Line {
  label: string;
  title: string;
  figures: Figures;
  /** What the figures are. */
  basis: string;
  steps: { turn: string; view: View }[];
}

export interface Judgement {
  number: number;
  side: Side;
  move: string;
  verdict: string;
  mark: string;
  sure: boolean;
  advice: string;
  /** For a sound move that lost by a guess, what it met. */
  guess?: string;
  comment: string;
  /** The chances after the move and after `advice`. */
  score: number;
  best_score: number;
  swing: string;
  best_play: string;
  findable: string;
  reasons: { text: string; cells: string[] }[];
  options: Candidate[];
  lines: Line[];
}

export interface Review {
  moves: string[];
  level: number;
  headline: string;
  levels: string;
  method: string;
  decided_at: number | null;
  /** The turn to show beside the headline. */
  key_turn?: number;
  lessons: { number: number; side: Side }[];
  /** At the start, and after each turn. */
  points: (Figures & Overlays & { score: number; practical: number })[];
  turns: Judgement[][];
}

/** Where a viewer gets its rules from: the server, or the data in a report. */
export interface Source {
  rules(game: string): Promise<Rules>;
  view(place: Place, draft: Draft): Promise<View>;
}

/** What a stage is to draw. */
export interface Scene {
  view: View;
  players: Record<Side, string>;
  draft: Draft;
  /** The sides whose move the person is to give. */
  sides: Side[];
  /** Turns already on the board that belong to a line, to be numbered. */
  numbered: string[];
  /** Turns that are not on the board, to be previewed. */
  preview?: string[];
  /** A move that would have been better than the last one, or a lesson's answer. */
  better?: string;
  /** Whether `better` replaces the last turn, and is not a move in this position. */
  looksBack?: boolean;
  /** Cells that a reason speaks of. */
  cells?: string[];
  overlays?: Overlays;
  candidates?: Analysis["candidates"];
  /** Whether to leave room for the buttons that make a move. */
  editable: boolean;
}

/** Gives the next draft, or null to keep this one. */
export type DraftChange = (draft: Draft, view: View) => Draft | null;

/** Each action waits for those before it, so it may meet a later draft than the one that is drawn. */
export interface StageActions {
  edit(change: DraftChange): void;
  submit(): void;
  /** Submits the draft if it is a legal turn, and otherwise changes it. */
  submitOrEdit(change: DraftChange): void;
  /** Shortens the draft, or takes back the last turn if there is none. */
  takeBack(shorten: DraftChange): void;
  redraw(): void;
  /** Tries the scene's better move in place of the last turn. */
  tryBetter(): void;
}

/** A game's board, with whatever a person needs to move on it. */
export interface Stage {
  /** Null if it would look as it did last time. */
  render(scene: Scene): Element | null;
  /** Returns whether the key was used. */
  onKey(key: string): boolean;
  /** What is left of a draft that was played, once that is taken back. */
  reopen(draft: Draft): Draft;
  close(): void;
}

/** What the panel beside the board is for at present. */
export interface Mode {
  name: string;
  render(): (Element | null | false)[];
  scene(): Partial<Scene>;
  /** The position or the draft has changed. It is drawn next. */
  update?(): void;
  submit?(): Promise<void>;
  takeBack?(): Promise<void>;
  leave?(): void;
  onKey?(key: string): boolean;
  /** What the address must hold for a reload to come back here. */
  address?(): Record<string, string>;
  hidesReview?: boolean;
}

export interface SetUp {
  rules: Rules;
  view: View;
}

export interface SetUpChanges {
  position?: string;
  options?: Record<string, string>;
}

export interface EditorActions {
  /** An edit gets the set-up as it then stands. */
  change(edit: (now: SetUp) => SetUpChanges): void;
}

/** Lets a person change a set-up by clicking, and knows what the dialog's other controls mean. */
export interface Editor {
  render(shown: SetUp): Element;
  withOption(now: SetUp, name: string, value: string): SetUpChanges;
  fromBoard(board: SetUp): SetUpChanges;
  cleared(): SetUpChanges;
}
