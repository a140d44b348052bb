// Written by tools/scene_types.py from the TypedDicts of mdswidgets. Change those, then run `make bundles`.

export interface Option {
  name: string;
  value: any;
}

/** An argument of the reader. With no choices its value is typed. */
export interface ReadingOption {
  argument: string;
  label: string;
  choices: Option[];
}

export interface Menus {
  method: Option[];
  n_components: Option[];
  correction: Option[];
  metric: Option[];
}

/** `groups` has an entry for each of the `colors` that is a column of the metadata. */
export interface ExplorerScene {
  title: string;
  description: string;
  map: MapOptions;
  menus: Menus;
  metric: string | null;
  colors: string[];
  groups: Groups[];
  neighbours: number[][];
  kinds: Option[];
  featuresKind: string;
  readingOptions: ReadingOption[];
}

/** How a map misses its table: by pair, and as each object's percentage of the squared misses. */
export interface Misfit {
  shepard: Shepard;
  uncorrected?: number[];
  shares: number[];
  groups: Groups;
}

/** A map with no table behind it has no misfit. */
export interface DrawnFit {
  key: string;
  points: number[][];
  axisNames: string[];
  summary: string;
  warning: string;
  misfit?: Misfit;
  bars?: Bars;
  curve?: Chart;
}

/** Outlines are keyed by "fit|kind|colour" and then by two axes, verdicts by colour, and arrows by fit. */
export interface Overlays {
  outlines: Record<string, Record<string, Outline[]>>;
  verdicts: Record<string, string>;
  arrows: Record<string, Arrow[]>;
}

/** `_undoable` names the change that Undo would take back. */
export interface ExplorerTraits {
  _scene: ExplorerScene;
  method: string;
  n_components: number;
  correction: string;
  axes: number[];
  color: string | null;
  outline: string;
  arrows: boolean;
  _overlays: Overlays;
  _selected: number[];
  _fit: DrawnFit | null;
  _prepared: Record<string, DrawnFit>;
  _undoable: string;
}

export interface Choose {
  type: "choose";
  name: "method" | "n_components" | "correction" | "metric";
  value: any;
}

/** The file is the request's buffer. `options` are arguments of the reader. */
export interface Load {
  type: "load";
  name: string;
  kind: string;
  metric: string;
  options: Record<string, any>;
}

export interface LoadMetadata {
  type: "metadata";
  name: string;
  options: Record<string, any>;
}

export interface LookUp {
  type: "cell";
  pair: [string, string];
}

export interface Edit {
  type: "edit";
  pair: [string, string];
  value: string;
}

export interface Undo {
  type: "undo";
}

/** What every widget sends. The description stands in where scripts do not run. */
export interface Scene {
  title: string;
  description: string;
}

/** A legend, and each object's place in it; −1 is a missing value. */
export interface Groups {
  title: string;
  names: string[];
  codes: number[];
  ordered: boolean;
}

/** The view always holds the `anchors`, or else a ball of radius `reach`. Only the `labelled` get names. */
export interface MapStyle {
  unit?: string;
  scaleBar?: boolean;
  tall?: boolean;
  labelled?: number[] | null;
  reach?: number;
  anchors?: number[][];
}

export interface MapOptions {
  unit?: string;
  scaleBar?: boolean;
  tall?: boolean;
  labelled?: number[] | null;
  reach?: number;
  anchors?: number[][];
  labels: string[];
  groups: Groups | null;
  zoom: boolean;
}

/** A string among the rows is a gap. */
export interface Bars {
  title: string;
  rows: ([string, number, string] | [string, number, string, string] | string)[];
  span?: [number, number];
  negativeIsBad?: boolean;
}

export interface Cloud {
  x: number[];
  y: number[];
}

export interface Curve {
  x: number[];
  y: number[];
  name: string;
  dots?: boolean;
}

/** With `zero`, the vertical axis reaches down to 0. */
export interface Chart {
  xLabel: string;
  yLabel: string;
  lines: Curve[];
  cloud?: Cloud;
  log?: boolean;
  zero?: boolean;
}

/** Pairs of objects, worst first, in the order of the chart's cloud. */
export interface Shepard {
  first: number[];
  second: number[];
  disparities: number[];
  chart: Chart;
}

/** Shades run from −1 to 1; a cell in the margin has none. */
export interface Matrix {
  title: string;
  rows: string[];
  columns: string[];
  texts: string[][];
  shades: ((number | null)[])[];
}

/** With no `tail` it starts at the origin. */
export interface Arrow {
  name: string;
  tail?: number[];
  to: number[];
}

/** A polygon around a group. A `round` one is an ellipse: its centre, and an end of each of its axes. */
export interface Outline {
  code: number;
  corners: number[][];
  round: boolean;
}

/** One of two matched surfaces, with an RGB colour per face. */
export interface Side {
  vertices: number[][];
  samples: number[][];
  colours: number[][];
}

/** One picture of a series. The first `kept` bars are solid, and `cursor` is a place in the chart.

    `codes` puts the objects in other groups of the map's legend.
     */
export interface Frame {
  caption: string;
  points?: number[][];
  codes?: number[];
  outlines?: Outline[];
  ghosts?: number[][];
  edges?: ([number, number] | [number, number, "plain" | "lit" | "wrong" | "arrow"])[];
  arrows?: Arrow[];
  curves?: number[][][];
  guides?: number[][][];
  emphasized?: number[];
  labelled?: number[] | null;
  bars?: Bars;
  kept?: number;
  chart?: Chart;
  cursor?: [number, number];
  matrices?: Matrix[];
  constant?: number;
  source?: Side;
  target?: Side;
  sourceFaces?: number[][];
  targetFaces?: number[][];
}

export interface Preset {
  name: string;
  sets: Record<string, any>;
}

export interface Buttons {
  kind: "buttons";
  label: string;
  options: Preset[];
}

export interface Names {
  kind: "switches" | "choices";
  label: string;
  trait: string;
  names: string[];
}

export interface Scrubber {
  kind: "scrubber";
  label: string;
  trait: string;
  suffix: string;
  play: boolean;
  typed: boolean;
}

export interface Stop {
  trait: string;
  values: any[];
}

/** The dissimilarities above the diagonal, row by row. With no `decimals` they need an exponent. */
export interface Triangle {
  values: number[][];
  decimals: number | null;
}

/** What the frames of a series share. Pointing at an object sets `pointedTrait` to its position. */
export interface Backdrop {
  map?: MapOptions;
  pointedTrait?: string;
  table?: Triangle;
}

/** `frames` is keyed by positions among the stops, such as "3,0", and gives each part's place in `parts`. */
export interface SeriesScene {
  title: string;
  description: string;
  map?: MapOptions;
  pointedTrait?: string;
  table?: Triangle;
  stops: Stop[];
  controls: (Buttons | Names | Scrubber)[];
  frames: Record<string, Record<string, number>>;
  parts: any[];
}

/** The frame that the kernel made for values between the stops. */
export interface ExtraFrame {
  values?: any[];
  frame?: Frame;
}

/** The answer to the request with this id. The error is empty if all went well. */
export interface Reply {
  id: string;
  error: string;
  answer: any;
}

export interface Answer {
  answer: string;
  right: boolean;
  why: string;
}

export interface Question {
  text: string;
  choices: Answer[];
}

export interface QuizScene {
  title: string;
  description: string;
  questions: Question[];
}

/** `worst` gives each object's worst partner on the flat map, and a sentence about the pair. */
export interface GlobeScene {
  title: string;
  description: string;
  map: MapOptions;
  sphere: number[][];
  flat: number[][];
  grid: number[][][];
  worst: [number, string][];
}

/** A pair is two objects and their dissimilarity, and `unit` is the mean of those. */
export interface DragScene {
  title: string;
  description: string;
  map: MapOptions;
  home: number[][];
  pairs: [number, number, number][];
  unit: number;
  best: string;
}

/** A request to put the points here, and on release to descend from there. */
export interface Move {
  type: "place" | "release";
  points: number[][];
}

export interface ShepardScene {
  title: string;
  description: string;
  map: MapOptions;
  points: number[][];
  shepard: Shepard;
}
