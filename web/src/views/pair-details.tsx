import { Awaiting } from "../components/awaiting";
import { Card } from "../components/card";
import { Notes } from "../components/notes";
import { type Column, Table } from "../components/table";
import { Value } from "../components/value";
import { usePage } from "../context";
import type { WorkloadIndex } from "../data/answers";
import type { MetricChange, Pair } from "../data/report";
import { useAnswers } from "../data/use-answer";
import { signedPercent } from "../format";
import { MetricName, MetricTables } from "./metric-tables";

/** A kernel of the baseline, and its counterpart in one other workload. */
export interface PairEntry {
  /** The same for all pairs that start from one kernel and launch shape. */
  id: string;
  label: string;
  workload: number;
  before: number;
  after: number;
  pair: Pair;
}

interface Side {
  name: string;
  changes: MetricChange[];
}

function columnsFor(baseline: WorkloadIndex, sides: Side[]): Column<MetricChange>[] {
  const sideColumn = ({ name, changes }: Side): Column<MetricChange> => ({
    title: name,
    kind: "number",
    cell: (row) => {
      const change = changes.find(({ id, key }) => id === row.id && key === row.key);
      return (
        change && (
          <>
            <Value of={change.after} />
            <small class="change">{signedPercent(change.percent)}</small>
          </>
        )
      );
    },
  });
  return [
    { title: "Metric", kind: "name", cell: (row) => <MetricName row={row} layout={baseline} /> },
    { title: "Unit", cell: ({ unit }) => <span class="muted">{unit}</span>, optional: true },
    { title: "Baseline", kind: "number", cell: ({ before }) => <Value of={before} /> },
    ...sides.map(sideColumn),
  ];
}

/** What moved in one kernel, and its tables with a column for each workload. */
export function PairDetails({ open, sides }: { open: PairEntry; sides: PairEntry[] }) {
  const { source, index, scope, norm, current, baseline = current } = usePage();
  const layout = index.workloads[baseline] ?? index.workloads[0];
  const nameOf = ({ workload }: PairEntry) => index.workloads[workload]?.name ?? "";
  const questions = sides.map(({ workload, before, after }) => {
    return { ...scope, norm, baseline, workload, before, after };
  });
  const hasTables = [baseline, ...sides.map(({ workload }) => workload)].every(
    (i) => index.workloads[i]?.blocks.length,
  );
  const pending = useAnswers(source, "sides", hasTables ? questions : []);

  const { pair } = open;
  const moved = pair.moved.flatMap((key) => pair.watched.find((one) => one.key === key) ?? []);
  const shown = [...moved, ...pair.work.filter(({ key }) => !pair.moved.includes(key))];
  const doubts = pair.doubt ? [{ code: "doubt", message: pair.doubt }] : [];
  const isOpen = ({ kernels }: Pair) => kernels.before.group === pair.kernels.before.group;
  return (
    <>
      <div class="kernel-heading">
        <h2>{open.label}</h2>
      </div>
      <Notes notes={[...doubts, ...pair.notes]} />
      {shown.length > 0 && (
        <Card title="What moved" aside="the furthest first">
          <Table
            columns={columnsFor(layout, [{ name: nameOf(open), changes: shown }])}
            rows={shown}
          />
        </Card>
      )}
      <Awaiting pending={pending}>
        {(comparisons) => {
          const tables = comparisons.map(({ workloads, pairs }) => ({
            name: workloads.after.name,
            changes: pairs.find(isOpen)?.metrics ?? [],
          }));
          return (
            hasTables && (
              <MetricTables rows={tables[0]?.changes ?? []} layout={layout}>
                {(rows) => <Table columns={columnsFor(layout, tables)} rows={rows} />}
              </MetricTables>
            )
          );
        }}
      </Awaiting>
    </>
  );
}
