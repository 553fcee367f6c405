import { Share } from "../components/bar";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { Limit } from "../components/limit";
import { Notes } from "../components/notes";
import { type Column, Table } from "../components/table";
import { type Entry, usePage, type ViewProps } from "../context";
import type { Dispatch } from "../data/answers";
import { duration, someOf, whole } from "../format";
import { stateUrl } from "../state";
import { VerdictCards } from "./verdict";

const time = (title: string, field: "total" | "mean" | "median"): Column<Entry> => ({
  title,
  kind: "number",
  cell: ({ kernel }) => duration(kernel.duration_ns?.[field]),
  order: ({ kernel }) => kernel.duration_ns?.[field],
  optional: field !== "total",
});

const KERNEL_COLUMNS: Column<Entry>[] = [
  { title: "#", cell: ({ kernel }) => kernel.index, order: ({ kernel }) => kernel.index },
  {
    title: "Kernel",
    kind: "name",
    cell: ({ kernel, label }) => <code title={kernel.name}>{label}</code>,
    order: ({ label }) => label,
  },
  {
    title: "Calls",
    kind: "number",
    cell: ({ kernel }) => whole(kernel.dispatches),
    order: ({ kernel }) => kernel.dispatches,
    optional: true,
  },
  time("Total", "total"),
  time("Mean", "mean"),
  time("Median", "median"),
  {
    title: "Share",
    kind: "number",
    cell: ({ kernel }) => <Share of={kernel.percent_of_time} />,
    order: ({ kernel }) => kernel.percent_of_time,
    optional: true,
  },
];

const LIMIT_COLUMN: Column<Entry> = {
  title: "Limit",
  cell: ({ kernel, wording }) =>
    kernel.verdict && wording && <Limit limit={kernel.verdict.limit} text={wording.summary} />,
  order: ({ kernel }) => kernel.verdict?.limit,
};

const integer = (title: string, field: "rank" | "gpu" | "grid" | "workgroup") =>
  ({
    title,
    kind: "number",
    cell: (dispatch) => whole(dispatch[field]),
    order: (dispatch) => dispatch[field],
    optional: field === "grid" || field === "workgroup",
  }) satisfies Column<Dispatch>;

const dispatchColumns = (hasRanks: boolean): Column<Dispatch>[] => [
  { title: "Id", cell: ({ id }) => id, order: ({ id }) => id },
  {
    title: "Kernel",
    kind: "name",
    cell: ({ kernel }) => <code>{kernel}</code>,
    order: ({ kernel }) => kernel,
  },
  ...(hasRanks ? [integer("Rank", "rank")] : []),
  integer("GPU", "gpu"),
  integer("Grid", "grid"),
  integer("Workgroup", "workgroup"),
  {
    title: "Time",
    kind: "number",
    cell: ({ duration_ns }) => duration(duration_ns),
    order: ({ duration_ns }) => duration_ns,
  },
];

export function Overview(props: ViewProps) {
  const { answer, entries, selected } = props;
  const { source, state, set } = usePage();
  const { dispatches } = answer;
  const [{ ranks, timeline }] = answer.report.workloads;
  const showAlone = ({ id }: Dispatch) => set({ dispatch: String(id) });
  return (
    <>
      <Notes notes={answer.notes} />
      {timeline && (
        <a class="card banner" href={stateUrl({ ...state, view: "timeline" })}>
          <Limit limit={timeline.classification} text={timeline.title} />
          {timeline.evidence}
        </a>
      )}
      <Card
        title="Top kernels"
        aside={someOf("longest", entries.length, answer.selected_entries, "kernel")}
      >
        <Table
          columns={selected.wording ? [...KERNEL_COLUMNS, LIMIT_COLUMN] : KERNEL_COLUMNS}
          rows={entries}
          long
          sort={[state.sort, (sort) => set({ sort }, { replace: true })]}
          isSelected={(entry) => entry === selected}
          onSelect={({ id }) => set({ entry: id })}
        />
      </Card>
      <KernelHeading {...props} />
      <VerdictCards entry={selected} />
      <Card
        title="Dispatches"
        aside={someOf("first", dispatches.length, answer.selected_dispatches, "dispatch")}
      >
        <Table
          columns={dispatchColumns(ranks > 1)}
          rows={dispatches}
          long
          onSelect={source.live ? showAlone : undefined}
        />
      </Card>
    </>
  );
}
