import type { ComponentChildren } from "preact";
import { Bar, heatOf } from "../components/bar";
import { Value } from "../components/value";
import { usePage } from "../context";
import type { DiagramField, DiagramFields, DiagramPart } from "../data/answers";
import type { Kernel, Metric } from "../data/report";
import { brief, percent, sentence, withUnit } from "../format";
import { stateUrl } from "../state";

interface Reading {
  label: string;
  metric: Metric;
}

type Readings = Record<keyof DiagramFields, Reading[]>;

export interface Part extends Record<"in" | "box" | "out", Readings> {
  title: string;
  block: string;
  gauges: Reading[];
  leadsOn: boolean;
}

/** Fills parts with a kernel's metrics, and leaves out those that its chip has none for. */
export function readParts(parts: DiagramPart[], { metrics }: Kernel): Part[] {
  const read = (fields: DiagramField[]) =>
    fields.flatMap(({ label, key }) => {
      const rows = metrics.filter((row) => row.key === key && row.missing !== "unsupported");
      const metric = rows.find(({ peak }) => peak !== null) ?? rows[0];
      return metric ? [{ label: sentence(label), metric }] : [];
    });
  return parts.flatMap((part) => {
    const gauges = read(part.gauges);
    const notGauged = ({ key }: DiagramField) => !part.gauges.some((gauge) => gauge.key === key);
    const group = ({ counts, others }: DiagramFields) => ({
      counts: read(counts),
      others: read(others.filter(notGauged)),
    });
    const box = group(part.box);
    if (gauges.length + box.counts.length + box.others.length === 0) return [];
    const leadsOn = part.out.counts.length > 0;
    return [
      {
        ...part,
        title: sentence(part.title),
        gauges,
        box,
        in: group(part.in),
        out: group(part.out),
        leadsOn,
      },
    ];
  });
}

function Line({ label, metric, bare }: Reading & { bare: boolean }) {
  const { about } = usePage().workload;
  const write = (value?: number | null) => (bare ? brief(value) : withUnit(value, metric.unit));
  return (
    <div class="reading" data-key={metric.key} title={about[metric.key]?.text}>
      <span>{label}</span>
      <Value of={metric} write={write} />
    </div>
  );
}

function Lines({ counts, others }: Readings) {
  const unit = counts[0]?.metric.unit;
  const unitIsPlain = ({ label, metric }: Reading) =>
    [label.toLowerCase(), "registers"].includes(metric.unit);
  return (
    <>
      {others.map((reading) => (
        <Line key={reading.label} {...reading} bare={unitIsPlain(reading)} />
      ))}
      {unit && <small>{unit}</small>}
      {counts.map((reading) => (
        <Line key={reading.label} {...reading} bare />
      ))}
    </>
  );
}

function Gauge(reading: Reading) {
  const { percent_of_peak: load, unit } = reading.metric;
  return (
    <div class="gauge">
      <Line {...reading} bare={unit.startsWith("instructions")} />
      <Bar percent={load} isLoad />
      {unit !== "%" && <small>{percent(load)}</small>}
    </div>
  );
}

export function PartBox({ part, children }: { part: Part; children?: ComponentChildren }) {
  const { state, workload } = usePage();
  // Where the chip lacks the part's own block, the one that has its first metric stands in.
  const [first] = [...part.gauges, ...part.box.others, ...part.box.counts];
  const block =
    workload.blocks.find(({ alias }) => alias === part.block) ??
    workload.blocks.find(({ id }) => first?.metric.id?.startsWith(`${id}.`));
  const load = Math.max(...part.gauges.map(({ metric }) => metric.percent_of_peak ?? 0));
  return (
    <a
      class="part"
      data-heat={heatOf(load)}
      aria-label={part.title}
      href={stateUrl({ ...state, view: "metrics", block: block?.alias, search: undefined })}
    >
      <h3>{part.title}</h3>
      {part.gauges.map((gauge) => (
        <Gauge key={gauge.label} {...gauge} />
      ))}
      <Lines {...part.box} />
      {children}
    </a>
  );
}

/** An arrow, with what passes along it. */
export function Link({ readings }: { readings?: Readings }) {
  return (
    <div class="link">
      {readings && <Lines {...readings} />}
      <span class="arrow" />
    </div>
  );
}
