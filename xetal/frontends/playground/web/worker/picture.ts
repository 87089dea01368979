// A picture of Plot, as xetal/libraries/plot/description.py declares and explains it.

type Vector = Float64Array;
type Edges<Kind> = { left: Kind; right: Kind; bottom: Kind; top: Kind };

export type Line = {
  kind: "line";
  x: Vector;
  y: Vector;
  color: string;
  dashes: "solid" | "dashed" | "dotted" | "dashdot";
  width: number;
};

export type Dots = {
  kind: "dots";
  x: Vector;
  y: Vector;
  color: string;
  shape: "circle" | "square" | "triangle" | "diamond";
  size: number;
};

export type Boxes = Edges<Vector> & { kind: "boxes"; color: string; outline: string };

export type Image = Edges<number> & {
  kind: "image";
  pixels: { shape: [height: number, width: number, channels: 3]; items: Uint8Array };
};

export type Note = { kind: "note"; x: number; y: number; text: string; color: string };
export type Mark = Line | Dots | Boxes | Image | Note;

export type Axis = {
  name: string;
  ends?: [number, number];
  ticks: [number, string][];
  is_whole: boolean;
  is_upright: boolean;
  has_grid: boolean;
};

export type Key = { name: string; mark?: Line | Dots };
export type ColorBar = { colors: string[]; low: number; high: number };

export type Picture = {
  marks: Mark[];
  x: Axis;
  y: Axis;
  size: [width: number, height: number];
  frame: "chart" | "table" | "sheet";
  title: string;
  legend: Key[];
  color_bar?: ColorBar;
};
