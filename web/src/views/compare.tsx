import type { ComparisonAnswer, ListedPair } from "#ridge";
import { Awaiting } from "../components/awaiting";
import { Sections } from "../components/document";
import { usePage } from "../context";
import { useAnswer, useAnswers } from "../data/use-answer";
import { MetricTables, useMetricNames } from "./metric-tables";

/** Is a kernel of the baseline, and its counterpart in one other workload. */
interface Pair extends ListedPair {
  workload: number;
}

/** Unlike a pair's key, this stays the same when a filter changes. */
const idOf = ({ workload, before, group }: Pair) => `${workload} ${before} ${group}`;

function PairDetails({ pair, baseline }: { pair: Pair; baseline: number }) {
  const { source, index, scope, norm } = usePage();
  const { workload, before, after, group, details } = pair;
  const hasTables = [baseline, workload].every((i) => index.workloads[i]?.has_counters);
  const request = { ...scope, norm, baseline, workload, before, after };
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

interface Props {
  answers: ComparisonAnswer[];
  baseline: number;
  /** This has the workload of each answer. */
  others: number[];
}

function Comparisons({ answers, baseline, others }: Props) {
  const { index, current, state, set } = usePage();
  const all = answers.flatMap(({ pairs }, i) =>
    pairs.map((pair): Pair => ({ ...pair, workload: others[i] ?? current })),
  );
  const own = all.filter(({ workload }) => workload === current);
  const open =
    all.find((pair) => idOf(pair) === state.pair) ??
    own.find(({ after }) => String(after) === state.entry) ??
    own[0] ??
    all[0];
  const select = (workload: number, key?: string) => {
    const pair = all.find((one) => one.workload === workload && one.key === key);
    if (pair) set({ pair: idOf(pair), ...(workload === current && { entry: String(pair.after) }) });
  };
  const summaries = others.map((workload, i) => {
    const title = [baseline, workload].map((one) => index.workloads[one]?.name).join(" → ");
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
      {open && <PairDetails pair={open} baseline={baseline} />}
    </>
  );
}

export function Compare() {
  const { source, index, listing, current, baseline: chosen } = usePage();
  // Seen from the baseline itself, all others are compared with it.
  const baseline = chosen ?? current;
  const others = [...index.workloads.keys()].filter((i) => i !== baseline);
  const requests = others.map((workload) => ({ ...listing, workload, baseline }));
  const pending = useAnswers(source, "comparison", requests);
  // An older answer would be set beside the wrong workloads.
  const data = pending.loading ? undefined : pending.data;
  return (
    <Awaiting pending={{ ...pending, data }}>
      {(answers) => <Comparisons answers={answers} baseline={baseline} others={others} />}
    </Awaiting>
  );
}
