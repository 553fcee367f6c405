import { Card } from "../components/card";
import { Loads } from "../components/loads";
import { Select } from "../components/select";
import { type Column, Table } from "../components/table";
import { usePage, type ViewProps } from "../context";
import type { Call, Gap, GpuTimeline, MarkerRange, TimelineReport } from "../data/trace";
import { countOf, duration, percent, sentence, someOf, whole, words } from "../format";
import { Lanes } from "./timeline-lanes";

function numbers<Row>(title: string, order: (row: Row) => number, write = whole): Column<Row> {
  return { title, kind: "number", order, cell: (row) => write(order(row)) };
}

function names<Row>(title: string, order: (row: Row) => string): Column<Row> {
  return {
    title,
    kind: "name",
    order,
    cell: (row) => <code title={order(row)}>{order(row)}</code>,
  };
}

const GAP_COLUMNS: Column<Gap>[] = [
  numbers("At", (gap) => gap.start_ns, duration),
  numbers("Length", (gap) => gap.duration_ns, duration),
  { title: "Cause", cell: ({ cause }) => words(cause) },
  { title: "Set aside as", cell: ({ set_aside }) => words(set_aside ?? ""), optional: true },
  { title: "Host call", cell: ({ call }) => <code>{call}</code>, optional: true },
  names("Next kernel", (gap) => gap.before),
];

const CALL_COLUMNS: Column<Call>[] = [
  names("Function", (call) => call.name),
  numbers("Calls", (call) => call.calls),
  numbers("Total", (call) => call.total_ns, duration),
];

const MARKER_COLUMNS: Column<MarkerRange>[] = [
  names("Marker", (marker) => marker.name),
  numbers("Ranges", (marker) => marker.ranges),
  numbers("Dispatches", (marker) => marker.dispatches),
  numbers("Kernel time", (marker) => marker.kernel_ns, duration),
];

const labelOf = ({ gpu, rank }: GpuTimeline) =>
  `GPU ${gpu}${rank === null ? "" : ` of rank ${rank}`}`;

function Classification({ timeline }: { timeline: TimelineReport }) {
  const busiest = timeline.gpus[timeline.busiest] as GpuTimeline;
  const { kernel_percent, kernel_ns, launches, causes } = busiest.steady;
  const loads = [
    {
      label: "Kernels",
      percent: kernel_percent,
      detail: `${duration(kernel_ns)} in ${countOf(launches, "launch")}`,
    },
    ...causes.map(({ name, percent, total_ns, gaps }) => ({
      label: sentence(name),
      percent,
      detail: `${duration(total_ns)} in ${countOf(gaps, "gap")}`,
    })),
  ];
  return (
    <div class="columns verdict">
      <Card title={timeline.title} aside={`the steady span of ${labelOf(busiest)}`}>
        <p>{timeline.evidence}</p>
        <Loads loads={loads} plain />
      </Card>
      {timeline.findings.length > 0 && (
        <Card title="What to change">
          <ol class="steps">
            {timeline.findings.map(({ rule, remedy, evidence }) => (
              <li key={rule}>
                <b>{remedy}</b>
                <p>{evidence}</p>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </div>
  );
}

export function Timeline({ answer }: ViewProps) {
  const { state, set } = usePage();
  const [{ timeline }] = answer.report.workloads;
  const gpu = timeline?.gpus[Number(state.lane)] ?? timeline?.gpus[timeline.busiest];
  if (!timeline || !gpu) return <p class="empty">The trace has nothing on this GPU.</p>;
  const { gpus, calls, markers } = timeline;
  const options = gpus.map((one, i) => ({
    value: String(i),
    text: `${labelOf(one)}, ${percent(one.busy_percent)} busy`,
  }));
  return (
    <>
      <Classification timeline={timeline} />
      <Card
        title="Activity"
        aside={`${labelOf(gpu)} is busy for ${percent(gpu.busy_percent)} of ${duration(gpu.span_ns)}`}
      >
        {gpus.length > 1 && (
          <Select
            label="Show"
            value={String(gpus.indexOf(gpu))}
            options={options}
            onChange={(lane) => set({ lane })}
          />
        )}
        <Lanes gpu={gpu} />
      </Card>
      {gpu.gaps.length > 0 && (
        <Card title="Longest gaps">
          <Table columns={GAP_COLUMNS} rows={gpu.gaps} />
        </Card>
      )}
      <div class="columns">
        {calls.length > 0 && (
          <Card
            title="Host calls"
            aside={someOf("longest", calls.length, timeline.call_count, "function")}
          >
            <Table columns={CALL_COLUMNS} rows={calls} long />
          </Card>
        )}
        {markers.length > 0 && (
          <Card
            title="Markers"
            aside={someOf("longest", markers.length, timeline.marker_count, "name")}
          >
            <Table columns={MARKER_COLUMNS} rows={markers} long />
          </Card>
        )}
      </div>
    </>
  );
}
