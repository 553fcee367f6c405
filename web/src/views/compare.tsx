import type { ComparisonAnswer, ListedPair } from "#ridge";
import { Awaiting } from "../components/awaiting";
import { Sections } from "../components/document";
import { comparisonOf, comparisonsOf, usePage, type ViewProps } from "../context";
import type { Parameters } from "../data/source";
import { useAnswer, useAnswers } from "../data/use-answer";
import { MetricTables, useMetricNames } from "./metric-tables";

/** Is a kernel of the baseline, and its counterpart in one other workload. */
interface Pair extends ListedPair {
  workload: number;
}

/** Unlike a pair's key, this stays the same when a filter changes. */
const idOf = ({ workload, before, group }: Pair) => `${workload} ${before} ${group}`;

function PairDetails({ pair, baseline }: { pair: Pair; baseline: number }) {
  const page = usePage();
  const { source, index } = page;
  const { workload, before, after, group, details } = pair;
  const hasTables = [baseline, workload].every((i) => index.workloads[i]?.has_counters);
  const request = {
    ...comparisonOf(page, workload),
    kernel: undefined,
    top: undefined,
    before,
    after,
  };
  const pending = useAnswer(source, "sides", hasTables ? request : undefined);
  return (
    <>
      <Sections of={details} phrase={useMetricNames()} whole />
      <Awaiting pending={pending}>
        {({ blocks }) => <MetricTables blocks={blocks[group] ?? []} />}
      </Awaiting>
    </>
  );
}

interface Props extends ViewProps {
  answers: ComparisonAnswer[];
  baseline: number;
  /** This has the workload of each answer. */
  others: number[];
}

function Comparisons({ answers, baseline, others, selected }: Props) {
  const { index, current, state, set } = usePage();
  const all = answers.flatMap(({ pairs }, i) =>
    pairs.map((pair): Pair => ({ ...pair, workload: others[i] ?? current })),
  );
  // Seen from the baseline itself, the selected kernel has a pair in every other workload.
  const fromBaseline = current === baseline;
  const entryOf = (pair: Pair) => (fromBaseline ? pair.entry_before : pair.entry_after);
  const pairOf = (entry?: string) => {
    const own = all.filter(
      (pair) => (fromBaseline || pair.workload === current) && entryOf(pair) === entry,
    );
    return own.find((pair) => idOf(pair) === state.pair) ?? own[0];
  };
  // A row may stand for a kernel that the other views do not list.
  const open = pairOf(state.entry) ?? pairOf(selected.id);
  const select = (workload: number, key?: string) => {
    const pair = all.find((one) => one.workload === workload && one.key === key);
    if (pair)
      set({
        pair: idOf(pair),
        entry: entryOf(pair),
        ...(!fromBaseline && { workload: String(workload) }),
      });
  };
  const titleOf = (workload: number) =>
    [baseline, workload].map((one) => index.workloads[one]?.name).join(" → ");
  const summaries = others.map((workload, i) => {
    const title = titleOf(workload);
    return (
      <section key={workload} class="stack" aria-label={title}>
        <div class="kernel-heading">
          <h2>{title}</h2>
        </div>
        <Sections
          of={answers[i]?.summary ?? []}
          selected={open?.workload === workload ? open.key : undefined}
          onSelect={({ key }) => select(workload, key)}
        />
      </section>
    );
  });
  return (
    <>
      {summaries}
      {open ? (
        <section class="stack" aria-label="Selected pair">
          {others.length > 1 && (
            <div class="kernel-heading">
              <h2>Selected in {titleOf(open.workload)}</h2>
            </div>
          )}
          <PairDetails key={idOf(open)} pair={open} baseline={baseline} />
        </section>
      ) : (
        <p class="empty">
          The selected kernel, <code>{selected.label}</code>, is in no pair.
        </p>
      )}
    </>
  );
}

export function Compare(props: ViewProps) {
  const page = usePage();
  const { source, baseline } = page;
  const requests = comparisonsOf(page);
  const others = requests.map(({ workload }) => workload);
  const pending = useAnswers(source, "comparison", requests);
  if (baseline === undefined) return <p class="empty">Choose a baseline to compare with.</p>;
  // An older answer stays while only a filter changes, but not beside other workloads.
  const runsOf = (all: Parameters[] = []) => all.map((one) => [one.baseline, one.workload]).join();
  const data = runsOf(pending.answered) === runsOf(requests) ? pending.data : undefined;
  return (
    <Awaiting pending={{ ...pending, data }}>
      {(answers) => (
        <Comparisons {...props} answers={answers} baseline={baseline} others={others} />
      )}
    </Awaiting>
  );
}
