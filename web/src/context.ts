import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Index, KernelsAnswer, Wording, WorkloadIndex } from "./data/answers";
import type { Kernel } from "./data/report";
import type { Parameters, Source } from "./data/source";
import { type Pending, useAnswer } from "./data/use-answer";
import type { SetState, State } from "./state";

/** What every component may know. */
export interface Page {
  source: Source;
  index: Index;
  state: State;
  set: SetState;
  workload: WorkloadIndex;
  /** Places in `index.workloads`. */
  current: number;
  baseline: number | undefined;
  norm: string;
  /** Which dispatches count, and which kernels are listed. */
  scope: Parameters;
  listing: Parameters;
}

export function describePage(source: Source, index: Index, state: State, set: SetState): Page {
  const { workloads } = index;
  const place = (text: string) => (/^\d+$/.test(text) && workloads[+text] ? +text : undefined);
  // As on the command line, the first of several workloads is the one to compare with.
  const current = place(state.workload ?? "1") ?? 0;
  const baseline = index.scope === "whole" ? place(state.baseline ?? "0") : undefined;
  const scope = { workload: current, gpu: state.gpu, dispatch: state.dispatch };
  return {
    source,
    index,
    state,
    set,
    workload: workloads[current] ?? workloads[0],
    current,
    baseline: baseline === current ? undefined : baseline,
    norm: state.norm ?? index.filters.norm,
    scope,
    listing: { ...scope, kernel: state.kernel, top: state.top },
  };
}

export const PageContext = createContext<Page>(undefined as never);
export const usePage = () => useContext(PageContext);

/** A row of the kernel list. */
export interface Entry {
  id: string;
  label: string;
  kernel: Kernel;
  wording: Wording | null;
}

export interface ViewProps {
  answer: KernelsAnswer;
  entries: Entry[];
  selected: Entry;
}

export function describeKernels(answer: KernelsAnswer, wanted?: string): ViewProps | undefined {
  const { kernels } = answer.report.workloads[0];
  const entries = answer.entries.map((entry, i) => ({ ...entry, kernel: kernels[i] as Kernel }));
  const selected = entries.find(({ id }) => id === wanted) ?? entries[0];
  return selected && { answer, entries, selected };
}

/** The entry's kernel with all its metrics. */
export function useMeasured(entry: Entry): Pending<Kernel> {
  const { source, scope, norm } = usePage();
  const pending = useAnswer(source, "tables", { ...scope, norm, entry: entry.id });
  return { ...pending, data: pending.data?.workloads[0].kernels[0] };
}
