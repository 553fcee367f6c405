// The answers' types are generated from src/output/web/answers.h.

import type * as ridge from "#ridge";

export interface Answers {
  index: ridge.IndexAnswer;
  kernels: ridge.KernelsAnswer;
  tables: ridge.TablesAnswer;
  channels: ridge.ChannelSeries[];
  comparison: ridge.ComparisonAnswer;
  sides: ridge.SidesAnswer;
  export: ridge.Report;
}

export type Topic = keyof Answers;
export type Filter = "norm" | "gpu" | "dispatch" | "kernel" | "top";
