import type { Plot, RooflineAnswer } from "#ridge";
import { Awaiting } from "../components/awaiting";
import { Card } from "../components/card";
import { Elements, Sections } from "../components/document";
import { KernelHeading } from "../components/kernel-heading";
import { Select } from "../components/select";
import { usePage, type ViewProps } from "../context";
import { useAnswer } from "../data/use-answer";
import { countOf, sentence, someOf } from "../format";
import { colourOf, Marker, NAMED_SERIES, RooflinePlot } from "./roofline-plot";

/** Says which kernels the plot lacks. */
function Omissions({ answer, selected, plot }: ViewProps & { plot: Plot }) {
  const ids = new Set(plot.series.map(({ id }) => id));
  const listed = answer.entries.length;
  const lacking = answer.entries.filter(({ id }) => !ids.has(id));
  const sentences = [
    listed < answer.selected_entries &&
      `Only ${someOf("longest", listed, answer.selected_entries, "kernel")} are listed; raise Top for more.`,
    lacking.length > 0 &&
      `There is no point for ${countOf(lacking.length, "listed kernel")}${lacking.includes(selected) ? ", including the selected one" : ""}: a point needs counted ${plot.type || "arithmetic"} work, traffic and a time.`,
    plot.series.length > NAMED_SERIES &&
      `The legend names the first ${NAMED_SERIES}; point at any other to see its name.`,
  ].filter(Boolean);
  return sentences.length > 0 ? <p class="muted">{sentences.join(" ")}</p> : null;
}

function Figure({ types, plots, ...props }: ViewProps & RooflineAnswer) {
  const selected = props.selected.id;
  const { state, set } = usePage();
  const plot = plots.find(({ type }) => type === (state.type ?? "")) ?? plots[0];
  if (!plot) return null;
  const hidden = state.hide?.split(",") ?? [];
  const toggle = (name: string) => {
    const others = hidden.filter((level) => level !== name);
    set({ hide: (hidden.includes(name) ? others : [...others, name]).join(",") || undefined });
  };
  const select = (entry: string) => set({ entry });
  const options = types.map((type) => ({ value: type, text: type || "each kernel's main one" }));
  return (
    <Card title="Roofline" aside="solid roofs are measured, dashed ones from the data sheet">
      <div class="plot-controls">
        <Select
          label="Data type"
          value={plot.type}
          options={options}
          onChange={(type) => set({ type: type || undefined })}
        />
        <div>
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
      </div>
      <div class="plot-frame">
        <RooflinePlot plot={plot} hidden={hidden} selected={selected} onSelect={select} />
      </div>
      <Omissions {...props} plot={plot} />
      <div class="legend">
        {plot.series.slice(0, NAMED_SERIES).map(({ id, label }, i) => (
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
  // Asked with the listing that was answered, the program need not analyse it again.
  const { answer, listing, selected } = props;
  const { source, index, state, baseline } = usePage();
  const request = { ...listing, only: state.type ?? "" };
  const hasBaseline = baseline !== undefined && baseline !== listing.workload;
  const moves = useAnswer(source, "roofline", hasBaseline ? { ...request, baseline } : undefined);
  const lacksMoves = !hasBaseline || moves.error !== undefined;
  const plain = useAnswer(source, "roofline", lacksMoves ? request : undefined);
  const rates = useAnswer(source, "rates", { ...listing, only: selected.id });
  return (
    <>
      {index.scope === "roofline" && <Elements of={answer.heading} />}
      <KernelHeading {...props} />
      <Awaiting pending={lacksMoves ? plain : moves}>
        {(roofline) => (
          <>
            {moves.error !== undefined && (
              <p role="alert">There are no arrows from the baseline. {sentence(moves.error)}</p>
            )}
            <Figure {...props} {...roofline} />
            <Elements of={roofline.caption} />
            <Awaiting pending={rates}>
              {(data) => <Sections of={data.rates[String(rates.answered?.only)] ?? []} whole />}
            </Awaiting>
          </>
        )}
      </Awaiting>
    </>
  );
}
