import { Share } from "../components/bar";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { Loads } from "../components/loads";
import { type Column, Table } from "../components/table";
import type { ViewProps } from "../context";
import type { Instruction, PcSamples, SampleCount, SampledKernel, SourceLine } from "../data/trace";
import { countOf, percent, someOf, whole, words } from "../format";

const COUNT_COLUMNS: Column<SampleCount>[] = [
  { title: "Samples", kind: "number", cell: ({ samples }) => whole(samples), optional: true },
  {
    title: "Share",
    kind: "number",
    cell: (row) => <Share of={row.percent} />,
    order: (row) => row.samples,
  },
];

function commonestStall({ stalls, samples }: SampleCount) {
  const [reason, count] = Object.entries(stalls ?? {})[0] ?? [];
  return count && <small>{`${reason ?? ""} ${percent((100 * count) / samples)}`}</small>;
}

function Source({ source }: { source: string | null }) {
  return <code title={source ?? ""}>{source?.split("/").at(-1)}</code>;
}

function instructionColumns({ instructions, issued }: SampledKernel): Column<Instruction>[] {
  const offset: Column<Instruction> = {
    title: "Offset",
    cell: (row) => row.offset !== null && <code class="muted">0x{row.offset.toString(16)}</code>,
    order: (row) => row.offset,
  };
  return [
    ...(instructions.some((row) => row.offset !== null) ? [offset] : []),
    {
      title: "Instruction",
      kind: "name",
      cell: ({ text }) => <code title={text ?? ""}>{text}</code>,
    },
    { title: "Source", cell: ({ source }) => <Source source={source} />, optional: true },
    ...(issued === null
      ? []
      : [{ title: "Commonest stall", cell: commonestStall, optional: true }]),
    ...COUNT_COLUMNS,
  ];
}

const LINE_COLUMNS: Column<SourceLine>[] = [
  { title: "Line", kind: "name", cell: ({ source }) => <Source source={source} /> },
  ...COUNT_COLUMNS,
];

function Stalls({ kernel, meanings }: { kernel: SampledKernel; meanings: Record<string, string> }) {
  const counts = [["Issued", kernel.issued ?? 0] as const, ...Object.entries(kernel.stalls ?? {})];
  const loads = counts.map(([label, count]) => ({
    label,
    percent: (100 * count) / kernel.samples,
    detail: meanings[label] ?? "",
  }));
  return (
    <Card title="Why waves waited">
      <Loads loads={loads} plain stacked />
    </Card>
  );
}

function KernelSamples({ kernel, all }: { kernel: SampledKernel; all: PcSamples }) {
  const { instructions, lines } = kernel;
  const shown = someOf("hottest", instructions.length, kernel.instruction_count, "instruction");
  return (
    <div class="stack">
      <Card
        title={kernel.index === null ? "Instructions of no known kernel" : "Hot instructions"}
        aside={`${shown}; ${countOf(kernel.samples, "sample")}, ${words(all.method)}`}
      >
        <Table columns={instructionColumns(kernel)} rows={instructions} long />
      </Card>
      <div class="columns">
        {kernel.issued !== null && <Stalls kernel={kernel} meanings={all.stall_reasons} />}
        {lines.length > 0 && (
          <Card
            title="Hot lines"
            aside={someOf("hottest", lines.length, kernel.line_count, "line")}
          >
            <Table columns={LINE_COLUMNS} rows={lines} long />
          </Card>
        )}
      </div>
    </div>
  );
}

export function Samples(props: ViewProps) {
  const [{ pc_samples: all }] = props.answer.report.workloads;
  const shown = all?.kernels.filter(
    ({ index }) => index === null || index === props.selected.kernel.index,
  );
  return (
    <>
      <KernelHeading {...props} />
      {all &&
        shown?.map((kernel) => <KernelSamples key={kernel.index} kernel={kernel} all={all} />)}
      {!shown?.length && <p class="empty">No sample fell in this kernel.</p>}
    </>
  );
}
