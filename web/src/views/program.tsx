import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Section, StepsReport } from "#ridge";
import { Card } from "../components/card";
import { Sections } from "../components/document";
import { KernelVerdict } from "../components/kernel-verdict";
import { usePage, type ViewProps } from "../context";
import { countOf, duration } from "../format";

/** A warm-up may last a hundred steps' time, so no bar is higher than so many times the median. */
const HIGHEST_BAR = 2;

function StepBars({ lengths_ns, median_ns, first, last }: StepsReport) {
  const heightOf = (length: number) => Math.min(length / median_ns / HIGHEST_BAR, 1);
  const hasUntimed = first > 1 || last < lengths_ns.length;
  return (
    <Card
      title="Each step"
      aside={`${hasUntimed ? "grey steps were not timed; " : ""}the line is the median`}
    >
      <svg
        class="step-bars"
        viewBox={`0 0 ${lengths_ns.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label={countOf(lengths_ns.length, "step")}
      >
        {lengths_ns.map((length, i) => (
          <rect
            key={i}
            class={i + 1 < first || i + 1 > last ? "untimed" : undefined}
            x={i + 0.05}
            y={1 - heightOf(length)}
            width={0.9}
            height={1}
          >
            <title>{`Step ${i + 1}: ${duration(Math.round(length))}`}</title>
          </rect>
        ))}
        <path d={`M0 ${1 - heightOf(median_ns)}H${lengths_ns.length}`} />
      </svg>
    </Card>
  );
}

export function Program({ answer }: ViewProps) {
  const { set } = usePage();
  // The verdict stands below the table in which its kernel was chosen.
  const [chosen, setChosen] = useState<{ section: number; kernel: string }>();
  if (!answer.program) return <p class="empty">The filters leave no steps and no operators.</p>;
  const { summary, steps, sections } = answer.program;
  const choose = (section: number, kernel = "") => {
    setChosen({ section, kernel });
    const entry = answer.entries.find(({ index }) => index === Number(kernel));
    if (entry) set({ entry: entry.id }, { replace: true });
  };
  const draw = (section: Section, i: number) => {
    const kernel = chosen?.section === i ? chosen.kernel : undefined;
    return (
      <Fragment key={i}>
        <Sections of={[section]} folds onSelect={({ key }) => choose(i, key)} />
        {kernel !== undefined && <KernelVerdict index={Number(kernel)} listed={answer} />}
      </Fragment>
    );
  };
  return (
    <>
      <Sections of={summary} />
      {steps && steps.count > 1 && <StepBars {...steps} />}
      {sections.map(draw)}
    </>
  );
}
