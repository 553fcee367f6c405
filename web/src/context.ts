import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type {
  IndexAnswer,
  IndexedWorkload,
  KernelsAnswer,
  ListedEntry,
  TablesAnswer,
} from "#ridge";
import type { Parameters, Source } from "./data/source";
import { type Pending, useAnswer } from "./data/use-answer";
import type { SetState, State } from "./state";

/** What every component may know. */
export interface Page {
  source: Source;
  index: IndexAnswer;
  state: State;
  set: SetState;
  workload: IndexedWorkload;
  /** Places in `index.workloads`. */
  current: number;
  /** This may be the current workload itself. */
  baseline: number | undefined;
  norm: string;
  /** Which dispatches count, and which kernels are listed. */
  scope: Parameters;
  listing: Parameters;
}

export function describePage(
  source: Source,
  index: IndexAnswer,
  state: State,
  set: SetState,
): Page {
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
    workload: workloads[current] as IndexedWorkload,
    current,
    baseline,
    norm: state.norm ?? index.filters.norm ?? "",
    scope,
    listing: { ...scope, kernel: state.kernel, top: state.top },
  };
}

export const PageContext = createContext<Page>(undefined as never);
export const usePage = () => useContext(PageContext);

export interface ViewProps {
  answer: KernelsAnswer;
  /** These gave the answer. They lag behind the page's while a new one is on its way. */
  listing: Parameters;
  selected: ListedEntry;
}

export function describeKernels(
  answer: KernelsAnswer,
  listing: Parameters,
  wanted?: string,
): ViewProps | undefined {
  const selected = answer.entries.find(({ id }) => id === wanted) ?? answer.entries[0];
  return selected && { answer, listing, selected };
}

/** A file holds its comparisons only with the filters that it was written with. */
export function comparisonOf({ source, listing, norm, baseline }: Page, workload: number) {
  return { ...(source.live && listing), norm, workload, baseline };
}

/** Gives the request for each workload that is compared with the baseline. */
export function comparisonsOf(page: Page) {
  const { index, baseline } = page;
  const others = [...index.workloads.keys()].filter(
    (i) => baseline !== undefined && i !== baseline,
  );
  return others.map((workload) => comparisonOf(page, workload));
}

/** Asks for all the metrics of an entry. */
export function useTables(entry: ListedEntry): Pending<TablesAnswer> {
  const { source, scope, norm } = usePage();
  return useAnswer(source, "tables", { ...scope, norm, entry: entry.id });
}
