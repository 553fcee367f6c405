// The parts of `analyze --output-format json` and `compare --output-format json` that are drawn.

import type { PcSamples, TimelineReport } from "./trace";

export interface Note {
  code: string;
  message: string;
}

export interface Measurement {
  value: number | null;
  missing: string | null;
  range?: [number, number];
  impossible?: boolean;
}

export interface Metric extends Measurement {
  key: string;
  id: string | null;
  name: string;
  unit: string;
  min: number | null;
  median: number | null;
  max: number | null;
  peak: number | null;
  percent_of_peak: number | null;
  lacks?: string[];
}

export interface Finding {
  rule: string;
  max_speedup: number | null;
  evidence: string;
  remedy: string;
  check: string | null;
}

export interface Verdict {
  limit: string;
  confidence: string;
  title: string;
  evidence: string;
  doubts: string[];
  findings: Finding[];
  collect: string | null;
}

export interface Roof {
  name: string;
  unit: string;
  value: number | null;
  measured: boolean;
}

export interface RooflinePlace {
  traffic: { level: string; bandwidth: number | null; percent_of_roof: number | null }[];
  work: { type: string; rate: number; percent_of_roof: number | null }[];
  remark: string | null;
}

export interface Kernel {
  name: string;
  index: number;
  dispatches: number;
  duration_ns: { total: number; mean: number; median: number; min: number; max: number } | null;
  percent_of_time: number | null;
  verdict: Verdict | null;
  roofline: RooflinePlace | null;
  notes: Note[];
  metrics: Metric[];
}

export interface Workload {
  name: string;
  device: { arch: string; model: string | null; compute_units: number | null };
  system: Record<string, string>;
  ranks: number;
  roofs: { levels: Roof[]; work: Roof[] };
  timeline: TimelineReport | null;
  pc_samples: PcSamples | null;
  kernels: Kernel[];
}

export interface Report {
  normalization: string;
  workloads: [Workload];
}

export interface Both<T> {
  before: T;
  after: T;
}

export interface MetricChange extends Both<Measurement> {
  key: string;
  id: string | null;
  name: string;
  unit: string;
  percent: number | null;
}

export interface TimeChange {
  speedup: number | null;
  outcome: "faster" | "slower" | "unchanged" | "inconclusive";
  interval: [number, number] | null;
  doubt: string | null;
  timing: Both<{ launches: number; total_ns: number | null; median_ns: number | null }>;
}

export interface Pair extends TimeChange {
  less_work: boolean;
  speedup_at_equal_work: number | null;
  kernels: Both<{ name: string; group: string; limit: string | null }>;
  notes: Note[];
  moved: string[];
  watched: MetricChange[];
  work: MetricChange[];
  metrics: MetricChange[];
}

export interface Comparison {
  tolerance_percent: number;
  per: "run" | "step" | "launch";
  filtered: boolean;
  decision: string | null;
  rulings: { answer: string; message: string }[];
  notes: Note[];
  workloads: Both<{ name: string }>;
  whole_run: TimeChange | null;
  pairs: Pair[];
  unmatched: { short_name: string; group: string; run: "before" | "after"; shape_only: boolean }[];
}
