// The answers' types are generated from src/output/web/answers.h.

import type * as ridge from "#ridge";

export interface Answers {
  index: ridge.IndexAnswer;
  kernels: ridge.KernelsAnswer;
  tables: ridge.TablesAnswer;
  dispatches: ridge.DispatchesAnswer;
  explanation: ridge.ExplanationAnswer;
  channels: ridge.ChannelsAnswer;
  source: ridge.SourceAnswer;
  waves: ridge.Lanes;
  events: ridge.Lanes;
  roofline: ridge.RooflineAnswer;
  rates: ridge.RatesAnswer;
  comparison: ridge.ComparisonAnswer;
  sides: ridge.SidesAnswer;
  export: ridge.Report;
  /** The page only saves this. */
  "comparison-export": object;
}

export type Topic = keyof Answers;
export type Filter = "norm" | "gpu" | "dispatch" | "kernel" | "top";
