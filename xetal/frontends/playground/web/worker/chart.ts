// Draws a picture of Plot with Apache ECharts, which needs no document to write SVG.

import type { EChartsOption, SeriesOption, XAXisComponentOption } from "echarts";
import { CustomChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent, TitleComponent } from "echarts/components";
import { format, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { colorBarSeries, FONT_FAMILY, PIXELS_PER_INCH, seriesOf } from "./marks";
import type { Axis, ColorBar, Key, Picture } from "./picture";
import { rescale, unitFor } from "./units";

use([CustomChart, LineChart, ScatterChart]);
use([GridComponent, LegendComponent, TitleComponent, SVGRenderer]);

const INK = "#222";
const FONT = { fontSize: 13, fontFamily: FONT_FAMILY, color: INK };
const [MARGIN, TITLE_LINE, KEY, BAR, BESIDE_BAR] = [20, 20, 40, 14, 76]; // in pixels

export function toSvg(picture: Picture): string {
  const [width, height] = [picture.size[0] * PIXELS_PER_INCH, picture.size[1] * PIXELS_PER_INCH];
  const chart = init(null, null, { renderer: "svg", ssr: true, width, height });
  try {
    chart.setOption(optionsOf(picture));
    // ECharts has no option for these. A label cannot match, since its `<` is escaped.
    const stretched = '<image preserveAspectRatio="none" style="image-rendering:pixelated" ';
    return chart.renderToSVGString().replaceAll("<image ", stretched);
  } finally {
    chart.dispose();
  }
}

function optionsOf(picture: Picture): EChartsOption {
  const { frame, title, legend, color_bar: bar } = picture;
  const margin = frame === "sheet" ? 0 : MARGIN;
  const top = title ? TITLE_LINE * title.split("\n").length + MARGIN : 0;
  const right = legendWidth(legend) + (bar ? BESIDE_BAR : 0);
  // The axes shrink further, until their labels lie within the outer bounds.
  const inset = (by: number) => ({ left: by, right: right + by, top: top + by, bottom: by });
  const bounds = { ...inset(margin), outerBounds: inset(margin / 2) };
  const x = axisOf(picture.x, frame, rescale(picture.marks, "x"));
  const y = axisOf(picture.y, frame, rescale(picture.marks, "y"));
  const beside = bar && colorBarOf(bar, top);
  return {
    animation: false,
    backgroundColor: "white",
    title: {
      text: title,
      top: MARGIN / 4,
      textStyle: { ...FONT, fontSize: 16, lineHeight: TITLE_LINE },
    },
    grid: [
      { ...bounds, show: frame === "table", borderColor: INK },
      ...(beside ? [beside.grid] : []),
    ],
    xAxis: [
      { ...x, position: frame === "table" ? "top" : "bottom" },
      ...(beside ? [beside.x] : []),
    ],
    yAxis: [y, ...(beside ? [beside.y] : [])] as EChartsOption["yAxis"],
    legend: legendOf(legend, top + margin, picture.size[0] * PIXELS_PER_INCH - right),
    series: [
      ...seriesOf(picture.marks),
      ...legend.map(sampleOf),
      ...(bar ? [colorBarSeries(bar.colors)] : []),
    ],
  };
}

/** Labels come from functions, since ECharts would take a plain string for a template. */
function axisOf(axis: Axis, frame: Picture["frame"], unit: number): XAXisComponentOption {
  const names = new Map(axis.ticks);
  const customValues = names.size ? [...names.keys()] : undefined;
  const ends = axis.ends && {
    min: Math.min(...axis.ends),
    max: Math.max(...axis.ends),
    inverse: axis.ends[0] > axis.ends[1],
  };
  const hasEndLabels = axis.ends && !names.size ? false : undefined; // they are not round numbers
  return {
    type: "value",
    show: frame !== "sheet",
    scale: true,
    ...ends,
    minInterval: axis.is_whole ? 1 : 0,
    name: axis.name,
    nameLocation: "middle",
    nameGap: 28,
    nameTextStyle: FONT,
    axisLine: { show: true, onZero: false, lineStyle: { color: INK } },
    axisTick: { show: true, customValues },
    splitLine: { show: axis.has_grid, lineStyle: { color: "#e5e7eb" } },
    axisLabel: {
      ...FONT,
      customValues,
      showMinLabel: hasEndLabels,
      showMaxLabel: hasEndLabels,
      hideOverlap: !names.size,
      rotate: axis.is_upright ? 90 : 0,
      formatter: (place: number) => names.get(place) ?? numeral(place * unit),
    },
  };
}

function numeral(number: number): string {
  const short = Number(number.toPrecision(14));
  const isPlain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e10);
  return isPlain ? String(short) : short.toExponential().replace("+", "");
}

/** A second, narrow chart, so that the bar has an axis like any other. */
function colorBarOf({ low, high }: ColorBar, top: number) {
  const unit = unitFor(Math.max(-low, high));
  const scale: Axis = {
    name: "",
    ends: [low / unit, high / unit],
    ticks: [],
    is_whole: false,
    is_upright: false,
    has_grid: false,
  };
  return {
    grid: { right: BESIDE_BAR - BAR, width: BAR, top: top + MARGIN, bottom: MARGIN },
    x: { type: "value", gridIndex: 1, show: false, min: 0, max: 1 } as const,
    y: { ...axisOf(scale, "chart", unit), gridIndex: 1, position: "right" },
  };
}

// The legend's rows are series without data. They go by number, as two may have the same name.

function legendOf(keys: Key[], top: number, left: number): EChartsOption["legend"] {
  return {
    orient: "vertical",
    align: "left",
    left,
    top,
    padding: 0,
    itemGap: 5,
    itemHeight: 10,
    textStyle: FONT,
    data: keys.map(({ mark }, at) => ({
      name: `${at}`,
      icon: mark ? undefined : "none",
      itemStyle: mark?.kind === "line" ? { opacity: 0 } : {},
    })),
    formatter: (at) => keys[Number(at)]?.name ?? "",
  };
}

function sampleOf({ mark }: Key, at: number): SeriesOption {
  const nothing = { x: new Float64Array(), y: new Float64Array() };
  const [sample] = mark ? seriesOf([{ ...mark, ...nothing }]) : [];
  return { ...(sample ?? { type: "line" }), name: `${at}` };
}

function legendWidth(keys: Key[]): number {
  const font = `${FONT.fontSize}px ${FONT.fontFamily}`;
  return Math.max(0, ...keys.map(({ name }) => KEY + 1.1 * format.getTextRect(name, font).width));
}
