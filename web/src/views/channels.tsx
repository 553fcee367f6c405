import { Awaiting } from "../components/awaiting";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { usePage, type ViewProps } from "../context";
import type { ChannelSeries } from "../data/answers";
import { useAnswer } from "../data/use-answer";
import { brief, countOf, precise } from "../format";

const known = ({ values }: ChannelSeries) => values.filter((value) => value !== null);

/** Colours run from zero, so that an even load looks even. */
function Cells({ series, labelled }: { series: ChannelSeries; labelled?: boolean }) {
  const most = Math.max(...known(series));
  return (
    <div class={labelled ? "cells labelled" : "cells"}>
      {series.values.map((value, channel) => {
        const level = value ? value / most : 0;
        return (
          <div
            key={channel}
            class={value === null ? "absent" : level > 0.62 ? "deep" : undefined}
            style={{ "--level": `${100 * level}%` }}
            title={`Channel ${channel}: ${value === null ? "no value" : precise(value)}`}
          >
            {labelled && <small>{channel}</small>}
            {labelled && <span>{brief(value)}</span>}
          </div>
        );
      })}
    </div>
  );
}

function rangeOf(series: ChannelSeries): string {
  const [least, most] = [Math.min(...known(series)), Math.max(...known(series))].map(brief);
  return `${least === most ? "" : `${least ?? ""} to `}${most ?? ""} ${series.unit}`;
}

function HeatMap({ all }: { all: ChannelSeries[] }) {
  const { workload, state, set } = usePage();
  const open = all.find(({ key }) => key === (state.channel ?? "channel.requests")) ?? all[0];
  if (!open) return <p class="empty">No channel has a value for this kernel.</p>;
  return (
    <>
      <Card title={open.name} aside={rangeOf(open)}>
        <p class="muted">{workload.about[open.key]?.text}</p>
        <Cells series={open} labelled />
      </Card>
      <Card
        title="Every metric by channel"
        aside={`${countOf(open.values.length, "L2 channel")}; each row from 0 to its highest value`}
      >
        <div class="strips">
          {all.map((series) => (
            <button
              key={series.key}
              aria-current={series === open}
              onClick={() => set({ channel: series.key })}
            >
              <span>{series.name}</span>
              <Cells series={series} />
              <small>{rangeOf(series)}</small>
            </button>
          ))}
        </div>
      </Card>
    </>
  );
}

export function Channels(props: ViewProps) {
  const { source, scope, norm } = usePage();
  const pending = useAnswer(source, "channels", { ...scope, norm, entry: props.selected.id });
  return (
    <>
      <KernelHeading {...props} />
      <Awaiting pending={pending}>
        {(all) => <HeatMap all={all.filter((series) => known(series).length > 0)} />}
      </Awaiting>
    </>
  );
}
