// ECharts rounds ticks to 20 decimals, so an axis of tinier numbers counts in a unit of its own.

import type { Mark } from "./picture";

const TINY = 1e-15;
const COORDINATES = { x: ["x", "left", "right"], y: ["y", "bottom", "top"] };

export function unitFor(largest: number): number {
  return largest > 0 && largest < TINY ? Number(`1e${Math.ceil(Math.log10(largest))}`) : 1;
}

/** Divide the marks' vectors along an axis by its unit, and give that. */
export function rescale(marks: Mark[], axis: "x" | "y"): number {
  const vectors = marks
    .flatMap((mark) => Object.entries(mark))
    .filter(([name, value]) => COORDINATES[axis].includes(name) && value instanceof Float64Array)
    .map(([, vector]): Float64Array => vector);
  const greater = (most: number, each: number) => Math.max(most, Math.abs(each) || 0);
  const unit = unitFor(vectors.reduce((most, vector) => vector.reduce(greater, most), 0));
  for (const vector of vectors) vector.set(vector.map((each) => each / unit));
  return unit;
}
