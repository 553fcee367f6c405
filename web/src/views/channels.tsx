import type { ChannelsAnswer, ChannelSeries, ListedEntry } from "#ridge";
import { Awaiting } from "../components/awaiting";
import { Card } from "../components/card";
import { Elements } from "../components/document";
import { KernelHeading } from "../components/kernel-heading";
import { usePage, type ViewProps } from "../context";
import { type Pending, useAnswer } from "../data/use-answer";
import { brief, leadOf } from "../format";

const REQUESTS = "channel.requests";

const known = ({ values }: ChannelSeries) => values.filter((value) => value !== null);

/** A channel with this many times the mean has the hottest colour. */
const HOTTEST = 2.5;

/** Pale at none and calm at the mean, so that an even load looks even. */
function colourOf(timesMean: number): string {
  const mix = (to: string, share: number, from: string) =>
    `color-mix(in oklab, var(--${to}) ${100 * Math.min(share, 1)}%, var(--${from}))`;
  return timesMean <= 1
    ? mix("even", timesMean, "raised")
    : mix("hot", (timesMean - 1) / (HOTTEST - 1), "even");
}

function Cells({ series, labelled }: { series: ChannelSeries; labelled?: boolean }) {
  const mean = known(series).reduce((sum, value) => sum + value) / known(series).length;
  return (
    <div class={labelled ? "cells labelled" : "cells"}>
      {series.values.map((value, channel) => (
        <div
          key={channel}
          style={value === null ? undefined : { background: colourOf(value && value / mean) }}
          title={`Channel ${channel}: ${value === null ? "no value" : value.toLocaleString("en-US")}`}
        >
          {labelled && <small>{channel}</small>}
          {labelled && <span>{brief(value)}</span>}
        </div>
      ))}
    </div>
  );
}

function rangeOf(series: ChannelSeries): string {
  const [least, most] = [Math.min(...known(series)), Math.max(...known(series))].map(brief);
  return `${least === most ? "" : `${least ?? ""} to `}${most ?? ""} ${series.unit}`;
}

function HeatMap({ summary, series: all }: ChannelsAnswer) {
  const { workload, state, set } = usePage();
  const open = all.find(({ key }) => key === (state.channel ?? REQUESTS)) ?? all[0];
  if (!open) return <p class="empty">No channel has a value for this kernel.</p>;
  const about = workload.about[open.key];
  return (
    <>
      <Elements of={summary} />
      <Card title={open.name} aside={rangeOf(open)}>
        <p class="muted">{about && leadOf(about)}</p>
        <Cells series={open} labelled />
      </Card>
      <Card
        title="Every metric by channel"
        aside={`blank is none, blue the mean, orange ${HOTTEST} times that`}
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

/** With `only`, a metric's key, the answer may leave out the others. */
function useChannels({ id }: ListedEntry, only?: string): Pending<ChannelsAnswer> {
  const { source, workload, scope, norm } = usePage();
  const request = workload.has_channels ? { ...scope, norm, entry: id, only } : undefined;
  const pending = useAnswer(source, "channels", request);
  const series = pending.data?.series.filter((one) => known(one).length > 0) ?? [];
  return { ...pending, data: pending.data && { ...pending.data, series } };
}

/** The heat map of requests in small. */
export function ChannelGrid({ entry }: { entry: ListedEntry }) {
  const requests = useChannels(entry, REQUESTS).data?.series.find(({ key }) => key === REQUESTS);
  if (!requests) return null;
  return (
    <div class="channel-grid">
      <small>requests by channel</small>
      <Cells series={requests} />
    </div>
  );
}

export function Channels(props: ViewProps) {
  return (
    <>
      <KernelHeading {...props} />
      <Awaiting pending={useChannels(props.selected)}>
        {(answer) => <HeatMap {...answer} />}
      </Awaiting>
    </>
  );
}
