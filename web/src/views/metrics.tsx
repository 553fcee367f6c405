import { Awaiting } from "../components/awaiting";
import { Share } from "../components/bar";
import { KernelHeading } from "../components/kernel-heading";
import { Notes } from "../components/notes";
import { type Column, Table } from "../components/table";
import { Value } from "../components/value";
import { useMeasured, usePage, type ViewProps } from "../context";
import type { WorkloadIndex } from "../data/answers";
import type { Metric } from "../data/report";
import { precise } from "../format";
import { MetricName, MetricTables } from "./metric-tables";

const spread = (title: string, field: "min" | "median" | "max"): Column<Metric> => ({
  title,
  kind: "number",
  cell: (metric) => metric.value !== null && <span class="muted">{precise(metric[field])}</span>,
  optional: true,
});

const PEAK_COLUMNS: Column<Metric>[] = [
  { title: "Peak", kind: "number", cell: ({ peak }) => precise(peak), optional: true },
  {
    title: "Of peak",
    kind: "number",
    cell: ({ percent_of_peak }) => <Share of={percent_of_peak} />,
  },
];

function columnsFor(rows: Metric[], layout: WorkloadIndex, dispatches: number): Column<Metric>[] {
  return [
    { title: "Id", cell: ({ id }) => <small>{id}</small>, optional: true },
    { title: "Metric", kind: "name", cell: (row) => <MetricName row={row} layout={layout} /> },
    { title: "Value", kind: "number", cell: (metric) => <Value of={metric} /> },
    { title: "Unit", cell: ({ unit }) => <span class="muted">{unit}</span> },
    ...(dispatches > 1
      ? [spread("Min", "min"), spread("Median", "median"), spread("Max", "max")]
      : []),
    ...(rows.some(({ peak }) => peak !== null) ? PEAK_COLUMNS : []),
  ];
}

export function Metrics(props: ViewProps) {
  const { workload } = usePage();
  const told = props.selected.kernel.notes.map(({ message }) => message);
  return (
    <>
      <KernelHeading {...props} />
      <Awaiting pending={useMeasured(props.selected)}>
        {({ metrics, notes, dispatches }) => (
          <>
            <Notes notes={notes.filter(({ message }) => !told.includes(message))} />
            <MetricTables rows={metrics} layout={workload}>
              {(rows) => <Table columns={columnsFor(rows, workload, dispatches)} rows={rows} />}
            </MetricTables>
          </>
        )}
      </Awaiting>
    </>
  );
}
