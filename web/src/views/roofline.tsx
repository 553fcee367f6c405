import type { Plot } from "#ridge";
import { Card } from "../components/card";
import { Elements, Sections } from "../components/document";
import { KernelHeading } from "../components/kernel-heading";
import { Select } from "../components/select";
import { usePage, type ViewProps } from "../context";
import { useAnswer } from "../data/use-answer";
import { colourOf, Marker, RooflinePlot } from "./roofline-plot";

const LEGEND_ENTRIES = 20;

function Figure({ plots, selected }: { plots: [Plot, ...Plot[]]; selected: string }) {
  const { state, set } = usePage();
  const plot = plots.find(({ type }) => type === (state.type ?? "")) ?? plots[0];
  const hidden = state.hide?.split(",") ?? [];
  const toggle = (name: string) => {
    const others = hidden.filter((level) => level !== name);
    set({ hide: (hidden.includes(name) ? others : [...others, name]).join(",") || undefined });
  };
  const select = (entry: string) => set({ entry });
  const types = plots.map(({ type }) => ({ value: type, text: type || "each kernel's main one" }));
  return (
    <Card title="Roofline" aside="solid roofs are measured, dashed ones from the data sheet">
      <div class="plot-controls">
        <Select
          label="Data type"
          value={plot.type}
          options={types}
          onChange={(type) => set({ type: type || undefined })}
        />
        {plot.levels.map((level) => (
          <button
            key={level.name}
            aria-pressed={!hidden.includes(level.name)}
            onClick={() => toggle(level.name)}
          >
            <svg viewBox="-10 -10 20 20" aria-hidden="true">
              <Marker level={level} />
            </svg>
            {level.name}
          </button>
        ))}
      </div>
      <div class="plot-frame">
        <RooflinePlot plot={plot} hidden={hidden} selected={selected} onSelect={select} />
      </div>
      {plot.series.length === 0 && <p class="muted">No listed kernel has a point to plot.</p>}
      <div class="legend">
        {plot.series.slice(0, LEGEND_ENTRIES).map(({ id, label }, i) => (
          <button key={i} aria-current={id === selected} onClick={() => select(id)}>
            <span class="swatch" style={{ background: colourOf(id) }} />
            <code title={label}>{label}</code>
          </button>
        ))}
      </div>
    </Card>
  );
}

export function Roofline(props: ViewProps) {
  const { answer, selected } = props;
  const { source, index, listing, baseline } = usePage();
  const request = baseline === undefined ? undefined : { ...listing, baseline };
  const comparison = useAnswer(source, "comparison", request);
  const paired = comparison.data?.plots.filter(({ series }) => series.length > 0) ?? [];
  const [plot, ...more] = paired.length > 0 ? paired : answer.plots;
  const baselineName = baseline === undefined ? "" : (index.workloads[baseline]?.name ?? "");
  return (
    <>
      {index.scope === "roofline" && <Elements of={answer.heading} />}
      <KernelHeading {...props} />
      <div class="stack" aria-busy={comparison.loading}>
        {plot && <Figure plots={[plot, ...more]} selected={selected.id} />}
        {paired.length > 0 && (
          <p class="muted">
            Arrows start where a kernel was in {baselineName}. Set the baseline to none to see
            kernels that have no counterpart there.
          </p>
        )}
        <Sections of={selected.roofline} whole />
      </div>
    </>
  );
}
