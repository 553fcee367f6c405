import { Awaiting } from "../components/awaiting";
import { Card } from "../components/card";
import { Limit } from "../components/limit";
import { Notes } from "../components/notes";
import { type Column, Table } from "../components/table";
import { usePage } from "../context";
import type { ComparisonAnswer } from "../data/answers";
import type { Comparison, Pair } from "../data/report";
import { useAnswers } from "../data/use-answer";
import { duration, ratio, someOf, whole, words } from "../format";
import { type PairEntry, PairDetails } from "./pair-details";

/** The bar is logarithmic, and full at this speed-up or its inverse. */
const FULL_BAR = 4;

function Speedup({ pair }: { pair: Pair }) {
  const { outcome, less_work } = pair;
  const speedup = less_work ? pair.speedup_at_equal_work : pair.speedup;
  if (speedup === null) return null;
  const reach = 50 * Math.min(1, Math.abs(Math.log(speedup)) / Math.log(FULL_BAR));
  return (
    <span class="share" data-kind={outcome}>
      <span class="bar two-way">
        <span style={{ width: `${reach}%`, marginLeft: `${speedup > 1 ? 50 : 50 - reach}%` }} />
      </span>
      <b>{ratio(speedup)}×</b>
    </span>
  );
}

const time = (title: string, field: "median_ns" | "total_ns"): Column<PairEntry> => ({
  title,
  kind: "number",
  cell: ({ pair: { timing } }) =>
    `${duration(timing.before[field])} → ${duration(timing.after[field])}`,
  order: ({ pair }) => pair.timing.after[field],
  optional: true,
});

function limits({ pair: { kernels } }: PairEntry): string {
  const both = [kernels.before.limit, kernels.after.limit].map((limit) => words(limit ?? ""));
  return [...new Set(both)].join(" → ");
}

const COLUMNS: Column<PairEntry>[] = [
  {
    title: "Kernel",
    kind: "name",
    cell: ({ label }) => <code>{label}</code>,
    order: ({ label }) => label,
  },
  time("Median", "median_ns"),
  time("Total", "total_ns"),
  {
    title: "Speed-up",
    kind: "number",
    cell: ({ pair }) => <Speedup pair={pair} />,
    order: ({ pair }) => pair.speedup,
  },
  {
    title: "95% interval",
    kind: "number",
    cell: ({ pair }) => (
      <span class="muted">
        {pair.less_work ? "for equal work" : pair.interval?.map(ratio).join(" to ")}
      </span>
    ),
    optional: true,
  },
  {
    title: "Outcome",
    cell: ({ pair }) => <Limit limit={pair.outcome} text={pair.outcome} />,
    order: ({ pair }) => pair.outcome,
  },
  { title: "Limit", cell: limits, optional: true },
];

/** What holds for the two runs as a whole, and so comes before any kernel. */
function Summary({ report }: { report: Comparison }) {
  const { decision, rulings, notes, filtered, whole_run: run } = report;
  const objections = rulings
    .filter(({ answer }) => answer !== "accept")
    .map(({ answer, message }) => ({ code: answer, message }));
  return (
    <>
      {decision && (
        <p>
          Decision: <Limit limit={decision} text={decision} />
        </p>
      )}
      <Notes notes={[...objections, ...notes]} />
      {run && (
        <p>
          {filtered ? "Selected launches: " : "Whole run: "}
          <Limit limit={run.outcome} text={run.outcome} />{" "}
          {`${duration(run.timing.before.total_ns)} → ${duration(run.timing.after.total_ns)} of kernels. `}
          {run.doubt ?? `The speed-up is ${run.interval?.map(ratio).join(" to ") ?? ""}.`}
        </p>
      )}
    </>
  );
}

function Unmatched({ answer: { report, unmatched } }: { answer: ComparisonAnswer }) {
  if (unmatched === 0) return null;
  const names = report.unmatched.map(
    (one) => `${one.short_name} (${one.shape_only ? `${one.group}, ` : ""}only ${one.run})`,
  );
  const more = unmatched > names.length ? ` and ${whole(unmatched - names.length)} more` : "";
  return <p class="muted">{`No counterpart: ${names.join(", ")}${more}.`}</p>;
}

interface Props {
  answers: ComparisonAnswer[];
  /** The workload of each answer. */
  others: number[];
}

function Comparisons({ answers, others }: Props) {
  const { current, state, set } = usePage();
  const lists = answers.map(({ pairs, report }, i) =>
    pairs.map((entry, place): PairEntry => {
      const pair = report.pairs[place] as Pair;
      const id = `${entry.before} ${pair.kernels.before.group}`;
      return { ...entry, id, pair, workload: others[i] ?? current };
    }),
  );
  const all = lists.flat();
  const own = all.filter(({ workload }) => workload === current);
  const open =
    [...own, ...all].find(({ id }) => id === state.pair) ??
    own.find(({ after }) => String(after) === state.entry) ??
    own[0] ??
    all[0];
  const select = ({ id, workload, after }: PairEntry) =>
    set({ pair: id, ...(workload === current && { entry: String(after) }) });
  return (
    <>
      {answers.map((answer, i) => {
        const { workloads, tolerance_percent, per } = answer.report;
        const shown = someOf("longest", answer.pairs.length, answer.selected_pairs, "pair");
        return (
          <Card
            key={others[i]}
            title={`${workloads.before.name} → ${workloads.after.name}`}
            aside={`${shown}; speed-up of the ${per === "run" ? "total time" : `time per ${per}`}; unchanged means within ${tolerance_percent}%`}
          >
            <Summary report={answer.report} />
            <Table
              columns={COLUMNS}
              rows={lists[i] ?? []}
              long
              isSelected={({ id }) => id === open?.id}
              onSelect={select}
            />
            <Unmatched answer={answer} />
          </Card>
        );
      })}
      {open && <PairDetails open={open} sides={all.filter(({ id }) => id === open.id)} />}
    </>
  );
}

export function Compare() {
  const { source, index, listing, current, baseline: chosen } = usePage();
  // Seen from the baseline itself, all others are compared with it.
  const baseline = chosen ?? current;
  const others = [...index.workloads.keys()].filter((i) => i !== baseline);
  const questions = others.map((workload) => ({ ...listing, workload, baseline }));
  const pending = useAnswers(source, "comparison", questions);
  // An older answer would be set beside the wrong workloads.
  const data = pending.loading ? undefined : pending.data;
  return (
    <Awaiting pending={{ ...pending, data }}>
      {(answers) => <Comparisons answers={answers} others={others} />}
    </Awaiting>
  );
}
