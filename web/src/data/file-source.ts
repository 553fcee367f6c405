import type { KernelsAnswer, Plot, Report, RooflineAnswer, Table } from "#ridge";
import type { Answers, Topic } from "./answers";
import { selectKernels } from "./kernel-filter";
import { type Parameters, requestUrl, remembering, type Source } from "./source";

/** No stored answer depends on these. */
const UNSTORED = { kernel: undefined, top: undefined, dispatch: undefined, only: undefined };

const NOT_AMONG_LONGEST =
  "This file does not hold that view: it has details for the longest kernels only. Write it with " +
  "a higher --max-stat-num, or use ridge analyze --gui.";
const TOO_LARGE = "These lanes would have made this file too large. Use ridge analyze --gui.";

async function unpack(base64: string): Promise<unknown> {
  const text = atob(base64);
  // Uint8Array.from would take a second for the megabytes of a long trace.
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function rowsWith(table: Table, entries: { id: string }[]): Table {
  const ids = new Set(entries.map(({ id }) => id));
  return { ...table, rows: table.rows.filter(({ key = "" }) => ids.has(key)) };
}

function plotsWith(plots: Plot[], entries: { id: string }[]): Plot[] {
  const ids = new Set(entries.map(({ id }) => id));
  return plots
    .map((plot) => ({ ...plot, series: plot.series.filter(({ id }) => ids.has(id)) }))
    .filter(({ type, series }) => type === "" || series.length > 0);
}

/** A file lists every kernel, so its kernel filter and top N only hide some. */
function narrow(all: KernelsAnswer, filter: string, top: number): KernelsAnswer {
  const { selected, unmatched } = selectKernels(all.entries, filter);
  const entries = selected.slice(0, top);
  return {
    ...all,
    ...(selected !== all.entries && {
      selected_entries: selected.length,
      selected_kernels: selected.map(({ index }) => index),
    }),
    unmatched_words: unmatched,
    entries,
    list: rowsWith(all.list, entries),
  };
}

/** `packed` maps each request's URL to its answer, gzipped and in base 64. */
export function fileSource(packed: Record<string, string>): Source {
  const load = remembering(async (url) => {
    if (packed[url] !== undefined) return unpack(packed[url]);
    throw new Error(/^(events|waves)\?/.test(url) ? TOO_LARGE : NOT_AMONG_LONGEST);
  });
  const urlOf = (topic: Topic, parameters: Parameters) =>
    requestUrl(topic, { ...parameters, ...UNSTORED });
  const offers = (topic: Topic, parameters: Parameters) => urlOf(topic, parameters) in packed;
  const stored = <T extends Topic>(topic: T, parameters: Parameters) =>
    load(urlOf(topic, parameters)) as Promise<Answers[T]>;

  async function kernels(parameters: Parameters): Promise<KernelsAnswer> {
    const top = Number(parameters.top ?? (await stored("index", {})).filters.top);
    return narrow(await stored("kernels", parameters), String(parameters.kernel ?? ""), top);
  }

  async function roofline(parameters: Parameters): Promise<RooflineAnswer> {
    const { entries } = await kernels({ ...parameters, baseline: undefined });
    const all = await stored("roofline", parameters);
    const plots = plotsWith(all.plots, entries);
    return { ...all, plots, types: plots.map(({ type }) => type) };
  }

  async function exported({ norm, ...filters }: Parameters): Promise<Report> {
    const { entries } = await kernels({ ...filters, top: Infinity });
    const indexes = new Set(entries.map(({ index }) => index));
    const report = await stored("export", { ...filters, norm });
    const workloads = report.workloads.map((workload) => ({
      ...workload,
      kernels: workload.kernels.filter(({ index }) => !filters.kernel || indexes.has(index)),
    }));
    return { ...report, workloads };
  }

  return {
    live: false,
    offers,
    ask<T extends Topic>(topic: T, parameters: Parameters) {
      if (topic === "kernels") return kernels(parameters) as Promise<Answers[T]>;
      if (topic === "roofline") return roofline(parameters) as Promise<Answers[T]>;
      if (topic === "export") return exported(parameters) as Promise<Answers[T]>;
      return stored(topic, parameters);
    },
  };
}
