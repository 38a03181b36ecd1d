/** The Scene that scene/stage.py builds, and what the player makes of it. */

type Packed = { dtype: "f8" | "f4" | "i4" | "i2" | "u4" | "u2" | "u1"; bdata: string };
type Unpacked =
  Float64Array | Float32Array | Int32Array | Int16Array | Uint32Array | Uint16Array | Uint8Array;
type Numbers = Unpacked | number[];
type Figure = { data: any[]; layout: any };
type Texts = Record<string, string>;

/** Input j is ((x − centre) / scale) to powers[j], multiplied over both axes. */
type Model = { centre: number[]; scale: number[]; powers: number[][] };
type Reference = { name: string; dash: number[]; weights: Packed; model?: Model; loss?: number };

/** The drawn samples, those of the test set last, in the data's own units. */
type Wheel = {
  samples: Packed;
  labels: Packed;
  symbols: string[];
  side: number; // of a picture, or 0
  range: number[];
  featureNames: string[];
  shortFeatures: string[];
  units: string; // of the weights
  all: boolean; // whether no sample is left out
  withTest: boolean;
};

type RunScene = {
  title: string;
  colour: string;
  note: string;
  map: Figure | null;
  wheel: Wheel | null; // in its place, with three features or more
  testPoints: Figure["data"];
  dataKey: string;
  pointIds: Packed;
  classNames: string[];
  shortNames: string[];
  outputNames: string[];
  model: Model;
  probabilities: boolean;
};

/** One entry a snapshot, as far as the run has come. So has every array of a panel. */
type RunHistory = {
  steps: Packed;
  clock: Packed;
  weights: Packed;
  series: Record<string, Packed>;
  batches: { size: number; places: Packed } | null;
};

type Pace = { stops: Packed; frames: Packed; seconds: Packed; calm: boolean; computing: boolean };

type Strokes = { subplot: number; colour: string; lines: number[][][] };
type SpecialFigure = Figure & {
  summary: string;
  tight?: boolean; // its axes need little room
  frames?: { caption: string; strokes: Strokes[] }[];
};

type PanelScene = { run: number; title: string; text: Texts };
type Sample = {
  point: number | number[];
  x: number[];
  label: number;
  sentence: string;
  terms: string[];
  values: number[];
  summed: boolean;
  losses: Packed;
  errors: Packed;
  counts: Packed;
  gradients: Packed;
};
type PointPanelScene = PanelScene & { kind: "point"; sample: Sample | null };
type WeightsPanelScene = PanelScene & {
  kind: "weights";
  rule: string;
  rates: [number, string][];
  plain: boolean;
  terms: string[];
  gradients: Packed;
  next: Packed;
  units: string;
  held: boolean; // whether the weights can be taken in hand
  hand: Weighed | null;
};
type Weighed = { weights: number[]; gradient: number[]; figures: Record<string, number> };
type SlicePanelScene = PanelScene & { kind: "slice"; line: number[] };
/** The loss on a square grid, row by row from the bottom, and each run's x and y by snapshot. */
type Survey = {
  x: number[];
  y: number[];
  losses: Packed;
  floor: number;
  levels: number[];
  optimum: { x: number; loss: number } | null;
  bottomless: boolean;
  paths: (Packed | null)[];
};
type LandscapePanelScene = PanelScene & { kind: "landscape"; survey: Survey | null };
type ErrorsPanelScene = PanelScene & { kind: "errors"; counts: Packed; recall: Packed };

type PadPanelScene = PanelScene & { kind: "pad"; sketch: number[] };

/** Text, and MathML as a tag with its attributes and children. */
type Markup = (string | [string, Texts, Markup])[];
type WorkedTable = {
  sentence: string;
  header: string[];
  rows: string[][];
  classes: number[];
  late: boolean;
};
type SlideScene = {
  name: string;
  title: Markup;
  rates: string;
  question: Markup;
  choices: Markup[];
  right: number;
  formulas: { words: Markup; tree: Markup[number] }[];
  shown: number;
  tables: WorkedTable[];
  answers: boolean;
  answer: Markup;
  stage: "question" | "play" | "answer";
};

type Words = {
  page: string;
  progress?: { share: number; text: string };
  verdict?: string;
  hint?: string;
  remedy?: { label: string; run: number; link: string };
};

/** Obeyed once, when its id is new. scene/request.py explains it. */
type Cue = { id: string; action: "auto" | "play" | "wait" | "end"; start: number | null };
type Order = { format: "png" | "svg" | "gif"; chart: string };

type Scene = {
  cue: Cue;
  drawing: boolean;
  by: "steps" | "passes";
  presenting: boolean;
  decimals: number;
  colours: string[];
  text: Texts;
  runs: RunScene[];
  curves: Record<string, Figure>;
  measure: string;
  heatmaps: Figure | null;
  arrows: boolean;
  figure: SpecialFigure | null;
  // These grow from slice to slice:
  histories: RunHistory[];
  pace: Pace;
  references: Reference[][];
  panel:
    | PointPanelScene
    | SlicePanelScene
    | WeightsPanelScene
    | LandscapePanelScene
    | ErrorsPanelScene
    | PadPanelScene
    | (PanelScene & { kind: "weight_pictures" })
    | null;
  slide: SlideScene | null;
  words: Words;
};

/** The picture is `mix` of the way from one time to another. Numbers belong to `clock`. */
type Moment = { clock: number; from: number; to: number; mix: number };
type PlayerEvent = { type: string; [detail: string]: unknown };
type Notify = (event: PlayerEvent) => void;

/** A chart's plotting area in CSS pixels, and the values at its edges. */
type Area = {
  left: number;
  top: number;
  width: number;
  height: number;
  x: number[];
  y: number[];
};
type Mark = { name: string; colour: string; dash?: number[]; hollow?: boolean };
/** Of a confusion matrix. */
type Cell = { test: boolean; truth: number; guess: number };
type Theme = { ink: string; paper: string; font: string; size: number };

type Pen = CanvasRenderingContext2D;
type Painter = (pen: Pen, forPicture: boolean) => void;
type Painters = { below?: Painter; above?: Painter };
