import type { ComponentChildren } from "preact";
import { Awaiting } from "../components/awaiting";
import { BUSY_PERCENT, SATURATED_PERCENT } from "../components/bar";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { type Entry, useMeasured, usePage, type ViewProps } from "../context";
import type { Kernel } from "../data/report";
import { ChannelGrid } from "./channels";
import { Link, type Part, PartBox, readParts } from "./diagram-part";

const MOST_SQUARES = 1024;

interface ChainProps {
  parts: Part[];
  /** The arrow into the first part, and the one out of the last. */
  entrance?: ComponentChildren;
  exit?: ComponentChildren;
}

/** Parts that each lead to the next. */
function Chain({ parts, entrance, exit }: ChainProps) {
  if (parts.length === 0) return null;
  return (
    <div class="chain">
      {entrance}
      {parts.map((part, i) => (
        <div key={part.title} class="stage">
          {i > 0 && <span class="down" />}
          <PartBox part={part} />
        </div>
      ))}
      {exit}
    </div>
  );
}

/** A square for each compute unit. How many are lit is measured; which ones, is not. */
function UnitGrid({ kernel }: { kernel: Kernel }) {
  const active = kernel.metrics.find(({ key }) => key === "cu.active");
  if (!active?.peak || active.value === null) return null;
  const lit = Math.round(active.value);
  return (
    <div class="units" title={`On average ${lit} of ${active.peak} were active`}>
      {Array.from({ length: Math.min(active.peak, MOST_SQUARES) }, (_, i) => (
        <span key={i} class={i < lit ? "lit" : undefined} />
      ))}
    </div>
  );
}

function Diagram({ entry, kernel }: { entry: Entry; kernel: Kernel }) {
  const { diagram } = usePage().workload;
  const core = readParts(diagram.core, kernel);
  const caches = readParts(diagram.caches, kernel);
  const [l2, ...beyond] = readParts(diagram.memory, kernel);
  const units = core.pop();
  if (!units && !l2) return <p class="muted">None of the diagram's counters were collected.</p>;
  return (
    <div class="diagram">
      <Chain parts={core} exit={<Link />} />
      {units && (
        <PartBox part={units}>
          <UnitGrid kernel={kernel} />
        </PartBox>
      )}
      <div class="caches">
        {caches.map((part) => (
          <div key={part.title} class="lane">
            <Link readings={part.in} />
            <PartBox part={part} />
            {part.leadsOn ? <Link readings={part.out} /> : <span />}
          </div>
        ))}
      </div>
      {l2 && (
        <PartBox part={l2}>
          <ChannelGrid entry={entry} />
        </PartBox>
      )}
      <Chain parts={beyond} entrance={<Link readings={l2?.out} />} />
    </div>
  );
}

export function Architecture(props: ViewProps) {
  const key = (
    <>
      <span class="swatch" data-heat="busy" /> from {BUSY_PERCENT}% of peak
      <span class="swatch" data-heat="saturated" /> from {SATURATED_PERCENT}%
    </>
  );
  return (
    <>
      <KernelHeading {...props} />
      <Awaiting pending={useMeasured(props.selected)}>
        {(kernel) => (
          <Card title="Architecture" aside={key}>
            <Diagram entry={props.selected} kernel={kernel} />
          </Card>
        )}
      </Awaiting>
    </>
  );
}
