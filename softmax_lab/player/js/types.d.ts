/** The Scene that scene.py builds, and what the player makes of it. */

type Packed = { dtype: "f8" | "i4" | "i2"; bdata: string };
type Numbers = Float64Array | Int32Array | Int16Array | number[];
type Figure = { data: any[]; layout: any };
type Texts = Record<string, string>;

/** Input j is ((x − centre) / scale) to powers[j], multiplied over both axes. */
type Model = { centre: number[]; scale: number[]; powers: number[][] };
type Reference = { name: string; dash: number[]; weights: Packed; model?: Model; loss?: number };

type RunScene = {
  title: string;
  colour: string;
  note: string;
  map: Figure;
  dataKey: string;
  rows: Packed;
  classNames: string[];
  outputNames: string[];
  model: Model;
  probabilities: boolean;
  lastStep: number;
  computing: boolean;
  references: Reference[];
  // One entry a snapshot:
  steps: Packed;
  clock: Packed;
  weights: Packed;
  series: Record<string, Packed>;
  batches: { size: number; places: Packed } | null;
};

type Pace = { frames: Packed; seconds: Packed; calm: boolean };

/** Obeyed once, when its id is new. "auto" plays unless the viewer prefers reduced motion. */
type Cue = { id: string; action: "auto" | "play" | "wait" | "end"; from: number };
type Order = { id: string; format: "png" | "svg" | "gif"; chart: string };
type Spot = { run: number; x: number; y: number };

type Scene = {
  runs: RunScene[];
  colours: string[];
  curves: Record<string, Figure>;
  measure: string;
  heatmaps: Figure | null;
  pace: Pace;
  by: "steps" | "passes";
  arrows: boolean;
  text: Texts;
  cue: Cue;
  // Only where a server is listening:
  inspecting?: boolean;
  drawing?: boolean;
  spot?: Spot | null;
  order?: Order | null;
  heard?: number;
  alone?: boolean;
};

/** The picture is `mix` of the way from one time to another. Numbers belong to `clock`. */
type Moment = { clock: number; from: number; to: number; mix: number };
type Notify = (event: { type: string; [detail: string]: unknown }) => void;

/** A chart's plotting area in CSS pixels, and the values at its edges. */
type Area = {
  left: number;
  top: number;
  width: number;
  height: number;
  x: number[];
  y: number[];
};
type Theme = { ink: string; paper: string; font: string; size: number };

/** What Streamlit hands to a component. */
type Component = {
  parentElement: HTMLElement;
  data: any;
  setStateValue: (name: string, value: unknown) => void;
  setTriggerValue: (name: string, value: unknown) => void;
};

type Pen = CanvasRenderingContext2D;
type Painter = (pen: Pen, forPicture: boolean) => void;
type Painters = { below?: Painter; above?: Painter };
