import { Fragment } from "preact";
import { Awaiting } from "../components/awaiting";
import { BUSY_PERCENT, SATURATED_PERCENT } from "../components/bar";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { useMeasured, usePage, type ViewProps } from "../context";
import type { Kernel } from "../data/report";
import { Link, type Part, PartBox, readParts } from "./diagram-part";

/** Parts that each lead to the next. */
function Chain({ parts }: { parts: Part[] }) {
  return (
    <div class="chain">
      {parts.map((part, i) => (
        <Fragment key={part.title}>
          {i > 0 && <span class="down" />}
          <PartBox part={part} />
        </Fragment>
      ))}
    </div>
  );
}

function Diagram({ kernel }: { kernel: Kernel }) {
  const { diagram } = usePage().index;
  const core = readParts(diagram.core, kernel);
  const caches = readParts(diagram.caches, kernel);
  const [l2, ...beyond] = readParts(diagram.memory, kernel);
  const units = core.pop();
  if (!units && !l2) return <p class="muted">None of the diagram's counters were collected.</p>;
  return (
    <div class="diagram">
      {core.length > 0 && <Chain parts={core} />}
      {core.length > 0 && <Link />}
      {units && <Chain parts={[units]} />}
      <div class="caches">
        {caches.map((part) => (
          <div key={part.title} class="lane">
            <Link readings={part.in} />
            <PartBox part={part} />
            {part.leadsOn ? <Link readings={part.out} /> : <span />}
          </div>
        ))}
      </div>
      {l2 && <Chain parts={[l2]} />}
      {beyond.length > 0 && <Link readings={l2?.out} />}
      {beyond.length > 0 && <Chain parts={beyond} />}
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
            <Diagram kernel={kernel} />
          </Card>
        )}
      </Awaiting>
    </>
  );
}
