// A workload's `timeline` and `pc_samples`, as far as they are drawn.

export interface Gap {
  start_ns: number;
  duration_ns: number;
  cause: string;
  set_aside: string | null;
  call: string | null;
  before: string;
}

export interface Cause {
  name: string;
  gaps: number;
  total_ns: number;
  percent: number;
}

export interface GpuTimeline {
  gpu: number;
  rank: number | null;
  start_ns: number;
  span_ns: number;
  busy_percent: number | null;
  kernel_ns: number;
  copy_ns: number;
  steady: { kernel_ns: number; kernel_percent: number | null; launches: number; causes: Cause[] };
  gaps: Gap[];
  stream_count: number;
  streams: { name: string; busy_ns: number; bins: number[] }[];
  /** The busy percentage of each of many equal parts of the span. */
  kernel_bins: number[];
  copy_bins: number[];
}

export interface Call {
  name: string;
  calls: number;
  total_ns: number;
}

export interface MarkerRange {
  name: string;
  ranges: number;
  dispatches: number;
  kernel_ns: number;
}

export interface TimelineReport {
  classification: string;
  title: string;
  evidence: string;
  findings: { rule: string; evidence: string; remedy: string }[];
  busiest: number;
  gpus: GpuTimeline[];
  calls: Call[];
  call_count: number;
  markers: MarkerRange[];
  marker_count: number;
}

export interface SampleCount {
  samples: number;
  percent: number;
  /** Stochastic sampling only. The commonest stall is the first. */
  issued: number | null;
  stalls: Record<string, number> | null;
}

export interface Instruction extends SampleCount {
  offset: number | null;
  text: string | null;
  source: string | null;
}

export interface SourceLine extends SampleCount {
  source: string;
}

export interface SampledKernel extends SampleCount {
  /** Null for the samples of no known kernel. */
  index: number | null;
  instructions: Instruction[];
  instruction_count: number;
  lines: SourceLine[];
  line_count: number;
}

export interface PcSamples {
  method: string;
  stall_reasons: Record<string, string>;
  kernels: SampledKernel[];
}
