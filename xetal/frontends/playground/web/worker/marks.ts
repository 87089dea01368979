// Each kind of mark, as a series of ECharts.

import type { CustomSeriesOption, CustomSeriesRenderItemReturn, SeriesOption } from "echarts";
import { encode } from "fast-png";
import type { Boxes, Dots, Image, Line, Mark, Note } from "./picture";

export const PIXELS_PER_INCH = 84;
// In a worker ECharts cannot measure text, and takes the widths of this font.
export const FONT_FAMILY = "Arial, Liberation Sans, sans-serif";

const POINT = PIXELS_PER_INCH / 72;
const MANY = 3000; // dots, past which they are one path, without those that others would hide
const CELLS = 500; // along each axis, of which each then shows at most one dot of a colour
const DASHES = { solid: [], dashed: [6, 3], dotted: [2, 2], dashdot: [8, 3, 2, 3] };
const SYMBOLS = { circle: "circle", square: "rect", triangle: "triangle", diamond: "diamond" };

/** From the axes' units to the picture's pixels. */
type Locate = (x: number, y: number) => [x: number, y: number];
type Shape = NonNullable<CustomSeriesRenderItemReturn>;

export function seriesOf(marks: Mark[]): SeriesOption[] {
  const series: SeriesOption[] = [];
  const placed: (Image | Note)[] = []; // there may be thousands, so they share a series
  for (const mark of marks) {
    if (mark.kind === "line") series.push(line(mark));
    else if (mark.kind === "dots") series.push(dots(mark));
    else if (mark.kind === "boxes") series.push(boxes(mark));
    else placed.push(mark);
  }
  if (!placed.length) return series;
  const shapes = (locate: Locate) =>
    placed.map((mark) => (mark.kind === "image" ? image(mark, locate) : note(mark, locate)));
  return [...series, custom([[0, 0]], shapes)];
}

/** It fills the second grid. */
export function colorBarSeries(colors: string[]): SeriesOption {
  const colorStops = colors.map((color, at) => ({ color, offset: at / (colors.length - 1) }));
  const fill = { type: "linear", x: 0, y: 1, x2: 0, y2: 0, colorStops };
  return {
    type: "custom",
    data: [[0, 0]],
    xAxisIndex: 1,
    yAxisIndex: 1,
    renderItem: ({ coordSys }) => ({ type: "rect", shape: coordSys, style: { fill } }) as Shape,
  };
}

const pairs = ({ x, y }: Line | Dots) => Array.from(x, (each, at) => [each, y[at] as number]);

function line(mark: Line): SeriesOption {
  const lineStyle = { width: mark.width * POINT, type: DASHES[mark.dashes] };
  return { type: "line", data: pairs(mark), color: mark.color, symbol: "none", lineStyle };
}

function dots(mark: Dots): SeriesOption {
  const present = pairs(mark).filter((pair) => !pair.some(Number.isNaN));
  return {
    type: "scatter",
    data: present.length > MANY ? thinned(present) : present,
    color: mark.color,
    symbol: SYMBOLS[mark.shape],
    symbolSize: mark.size * POINT,
    clip: false,
    large: true,
    largeThreshold: MANY,
    progressive: 0,
  };
}

function thinned(points: number[][]): number[][] {
  const cellsAlong = (axis: number) => {
    const places = points.map((point) => point[axis] as number);
    const [low, high] = rangeOf(places);
    return places.map((place) => Math.floor((CELLS * (place - low)) / (high - low || 1)));
  };
  const [columns, rows] = [cellsAlong(0), cellsAlong(1)];
  return [...new Map(points.map((point, at) => [`${columns[at]} ${rows[at]}`, point])).values()];
}

function boxes({ left, right, bottom, top, color, outline }: Boxes): SeriesOption {
  const [xs, ys] = [rangeOf([...left, ...right]), rangeOf([...bottom, ...top])];
  const corners = left.length ? [0, 1].map((end) => [xs[end], ys[end]] as number[]) : [];
  return custom(corners, (locate) => {
    const paths = Array.from(left, (start, at) => {
      const [x, y] = locate(start, bottom[at] as number).map((it) => it.toFixed(2));
      const [farX, farY] = locate(right[at] as number, top[at] as number).map((it) =>
        it.toFixed(2),
      );
      return `M${x} ${y}H${farX}V${farY}H${x}Z`;
    });
    const pathData = [...new Set(paths)].join("");
    return [
      {
        type: "path",
        shape: { pathData },
        style: { fill: color, stroke: outline, lineWidth: 0.5 },
      },
    ];
  });
}

function image(mark: Image, locate: Locate): Shape {
  const [height, width, channels] = mark.pixels.shape;
  const png = encode({ width, height, channels, data: mark.pixels.items });
  const base64 = btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(""));
  const address = `data:image/png;base64,${base64}`;
  return { type: "image", style: { image: address, ...rectangle(mark, locate) } };
}

function note({ x, y, text, color }: Note, locate: Locate): Shape {
  const [across, down] = locate(x, y);
  const style = { text, fill: color, font: `10px ${FONT_FAMILY}` };
  return {
    type: "text",
    style: { ...style, x: across, y: down, align: "center", verticalAlign: "middle" },
  };
}

/** Shapes that are drawn once. The axes make room for the points of `extent`. */
function custom(extent: number[][], shapes: (locate: Locate) => Shape[]): CustomSeriesOption {
  return {
    type: "custom",
    data: extent,
    encode: { x: 0, y: 1 },
    renderItem({ dataIndex }, api) {
      if (dataIndex) return null;
      const children = shapes((x, y) => api.coord([x, y]) as [number, number]);
      return { type: "group", children } as Shape;
    },
  };
}

function rectangle({ left, right, bottom, top }: Omit<Image, "kind" | "pixels">, locate: Locate) {
  const [[x, y], [farX, farY]] = [locate(left, top), locate(right, bottom)];
  return { x, y, width: farX - x, height: farY - y };
}

function rangeOf(numbers: number[]): [number, number] {
  const least = numbers.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return [least, numbers.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY)];
}
