// What src/output/web answers, by topic.

import type { Comparison, Note, Report } from "./report";

export interface Answers {
  index: Index;
  kernels: KernelsAnswer;
  tables: Report;
  channels: ChannelSeries[];
  comparison: ComparisonAnswer;
  sides: Comparison;
  export: Report;
}

export type Topic = keyof Answers;
export type Filter = "norm" | "gpu" | "dispatch" | "kernel" | "top";

export interface Index {
  scope: "whole" | "roofline";
  workloads: [WorkloadIndex, ...WorkloadIndex[]];
  /** As the command line set them. */
  filters: Record<Filter, string>;
  normalizations: string[];
}

export interface WorkloadIndex {
  name: string;
  gpus: number[];
  kernel_count: number;
  dispatch_count: number;
  total_ns: number | null;
  has_channels: boolean;
  has_timeline: boolean;
  has_samples: boolean;
  diagram: Record<"core" | "caches" | "memory", DiagramPart[]>;
  /** None without counters. */
  blocks: Block[];
  about: Record<string, { text: string; caveat: string }>;
}

export interface Block {
  id: string;
  alias: string;
  title: string;
  /** A table of rows that have no ids has none itself. */
  tables: { id: string; title: string }[];
}

export interface DiagramField {
  label: string;
  key: string;
}

export interface DiagramFields {
  /** These share one unit. */
  counts: DiagramField[];
  others: DiagramField[];
}

export interface DiagramPart extends Record<"in" | "box" | "out", DiagramFields> {
  title: string;
  block: string;
  gauges: DiagramField[];
}

export interface Wording {
  summary: string;
  names_a_limit: boolean;
  units: { label: string; percent: number | null; missing: string | null; detail: string }[];
  facts: [string, string][];
  /** One for each finding. */
  gains: string[];
}

export interface Dispatch {
  id: number;
  kernel: string;
  index: number;
  gpu: number | null;
  rank: number | null;
  grid: number | null;
  workgroup: number | null;
  duration_ns: number | null;
}

export interface KernelsAnswer {
  report: Report;
  /** One for each of the report's kernels. */
  entries: { id: string; label: string; wording: Wording | null }[];
  /** How many passed the filters, listed or not. */
  selected_entries: number;
  selected_dispatches: number;
  notes: Note[];
  dispatches: Dispatch[];
  plots: Plot[];
}

export interface ChannelSeries {
  key: string;
  name: string;
  unit: string;
  values: (number | null)[];
}

export interface ComparisonAnswer {
  report: Comparison;
  /** One for each of the report's pairs, with its kernels' indexes. */
  pairs: { label: string; before: number; after: number }[];
  selected_pairs: number;
  unmatched: number;
  plots: Plot[];
}

/** From 0 at the left and the bottom to 1 at the right and the top. */
export type Spot = [number, number];

export interface RoofLine {
  names: string[];
  rate: string;
  measured: boolean;
  from: Spot;
  to: Spot;
}

export interface PlotPoint {
  level: string;
  at: Spot;
  intensity: string;
  percent_of_attainable: number | null;
}

export interface PlottedWork {
  type: string;
  operation: string;
  rate: string;
  points: PlotPoint[];
}

export interface Series {
  id: string;
  label: string;
  work: PlottedWork;
  baseline: PlottedWork | null;
}

export interface Level {
  name: string;
  marker: string;
  hollow: boolean;
}

export interface Plot {
  /** Empty for the plot of each kernel's leading work. */
  type: string;
  operations: string[];
  x_ticks: { at: number; text: string }[];
  y_ticks: { at: number; text: string }[];
  levels: Level[];
  /** Both from the lowest to the highest. */
  slopes: RoofLine[];
  ceilings: RoofLine[];
  series: Series[];
}
