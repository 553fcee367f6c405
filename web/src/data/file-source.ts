import type { Answers, KernelsAnswer, Topic } from "./answers";
import type { Kernel, Report } from "./report";
import { type Parameters, questionUrl, remembering, type Source } from "./source";

/** No stored answer depends on these. */
const UNSTORED = { kernel: undefined, top: undefined, dispatch: undefined, only: undefined };

async function unpack(base64: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const withKernels = (report: Report, kernels: Kernel[]): Report => ({
  ...report,
  workloads: [{ ...report.workloads[0], kernels }],
});

/** A file lists every kernel, so its kernel filter and top N only hide some. */
function narrow(all: KernelsAnswer, filter: string, top: number): KernelsAnswer {
  const words = filter.split("|").flatMap((word) => word.trim() || []);
  const matches = ({ index, name }: Kernel) =>
    words.length === 0 ||
    words.some((word) => (/^\d+$/.test(word) ? Number(word) === index : name.includes(word)));
  const { kernels } = all.report.workloads[0];
  const selected = kernels.filter(matches);
  if (selected.length === 0) throw new Error(`no kernel matches '${filter}'`);

  const shown = new Set(selected.slice(0, top));
  const entries = all.entries.filter((_, i) => shown.has(kernels[i] as Kernel));
  const ids = new Set(entries.map(({ id }) => id));
  const indexes = new Set(selected.map(({ index }) => index));
  return {
    ...all,
    ...(words.length > 0 && {
      selected_entries: selected.length,
      selected_dispatches: selected.reduce((sum, kernel) => sum + kernel.dispatches, 0),
    }),
    report: withKernels(all.report, [...shown]),
    entries,
    dispatches: all.dispatches.filter(({ index }) => indexes.has(index)),
    plots: all.plots
      .map((plot) => ({ ...plot, series: plot.series.filter(({ id }) => ids.has(id)) }))
      .filter(({ type, series }) => type === "" || series.length > 0),
  };
}

/** `packed` maps each question's URL to its answer, gzipped and in base 64. */
export function fileSource(packed: Record<string, string>): Source {
  const load = remembering(async (url) => {
    if (packed[url] !== undefined) return unpack(packed[url]);
    throw new Error(
      "This file does not hold that view: it has tables for the longest kernels only. Write it " +
        "with a higher --max-stat-num, or use ridge analyze --gui.",
    );
  });
  const urlOf = (topic: Topic, parameters: Parameters) =>
    questionUrl(topic, { ...parameters, ...UNSTORED });
  const offers = (topic: Topic, parameters: Parameters) => urlOf(topic, parameters) in packed;
  const stored = <T extends Topic>(topic: T, parameters: Parameters) =>
    load(urlOf(topic, parameters)) as Promise<Answers[T]>;

  async function kernels(parameters: Parameters): Promise<KernelsAnswer> {
    const top = Number(parameters.top ?? (await stored("index", {})).filters.top);
    return narrow(await stored("kernels", parameters), String(parameters.kernel ?? ""), top);
  }

  async function exported({ norm, ...filters }: Parameters): Promise<Report> {
    const { report, entries } = await kernels({ ...filters, top: Infinity });
    const withTables = async (kernel: Kernel, i: number) => {
      const question = { ...filters, norm, entry: entries[i]?.id };
      if (!offers("tables", question)) return kernel;
      const [measured] = (await stored("tables", question)).workloads[0].kernels;
      return { ...kernel, metrics: measured?.metrics ?? [] };
    };
    const all = await Promise.all(report.workloads[0].kernels.map(withTables));
    return { ...withKernels(report, all), normalization: String(norm) };
  }

  return {
    live: false,
    offers,
    ask<T extends Topic>(topic: T, parameters: Parameters) {
      if (topic === "kernels") return kernels(parameters) as Promise<Answers[T]>;
      if (topic === "export") return exported(parameters) as Promise<Answers[T]>;
      return stored(topic, parameters);
    },
  };
}
