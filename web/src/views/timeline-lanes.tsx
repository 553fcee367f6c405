import type { GpuTimeline } from "#ridge";
import { duration, percent, words } from "../format";

const MOST_STREAMS = 6;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

interface LaneProps {
  name: string;
  kind: "kernels" | "copies" | "stream";
  bins: number[];
  busyNs: number;
  gpu: GpuTimeline;
}

/** Each bar's height is the busy share of its part of the span. */
function Lane({ name, kind, bins, busyNs, gpu }: LaneProps) {
  const startOf = (bin: number) => duration(gpu.start_ns + (gpu.span_ns * bin) / bins.length);
  return (
    <div class="time-lane" data-lane={kind}>
      <span>{name}</span>
      <svg viewBox={`0 0 ${bins.length} 100`} preserveAspectRatio="none">
        {bins.map(
          (busy, i) =>
            busy > 0 && (
              <rect key={i} x={i} y={100 - Math.max(busy, 3)} width={1} height={100}>
                <title>{`${percent(busy)} busy from ${startOf(i)}`}</title>
              </rect>
            ),
        )}
      </svg>
      <small>{duration(busyNs)}</small>
    </div>
  );
}

function Gaps({ gpu }: { gpu: GpuTimeline }) {
  const share = (ns: number) => `${(100 * ns) / gpu.span_ns}%`;
  return (
    <div class="time-lane" data-lane="gaps">
      <span>Longest gaps</span>
      <div>
        {gpu.gaps.map((gap) => (
          <span
            key={gap.start_ns}
            class={gap.set_aside ? "set-aside" : undefined}
            style={{ left: share(gap.start_ns - gpu.start_ns), width: share(gap.duration_ns) }}
            title={`${duration(gap.duration_ns)}: ${words(gap.set_aside ?? gap.cause)}`}
          />
        ))}
      </div>
    </div>
  );
}

export function Lanes({ gpu }: { gpu: GpuTimeline }) {
  const streams = gpu.streams.length > 1 ? gpu.streams.slice(0, MOST_STREAMS) : [];
  return (
    <div class="time-lanes">
      <Lane name="Kernels" kind="kernels" bins={gpu.kernel_bins} busyNs={gpu.kernel_ns} gpu={gpu} />
      {gpu.copy_ns > 0 && (
        <Lane name="Copies" kind="copies" bins={gpu.copy_bins} busyNs={gpu.copy_ns} gpu={gpu} />
      )}
      {streams.map(({ name, bins, busy_ns }) => (
        <Lane key={name} name={name} kind="stream" bins={bins} busyNs={busy_ns} gpu={gpu} />
      ))}
      {gpu.gaps.length > 0 && <Gaps gpu={gpu} />}
      <div class="time-ticks">
        {TICKS.map((at) => (
          <small key={at}>{duration(gpu.start_ns + at * gpu.span_ns)}</small>
        ))}
      </div>
      <small class="time-key">
        Bars are as high as the GPU was busy.
        {gpu.gaps.some((gap) => gap.set_aside) && " Grey gaps are paid only once."}
        {gpu.stream_count > MOST_STREAMS &&
          ` Streams are the busiest ${MOST_STREAMS} of ${gpu.stream_count}.`}
      </small>
    </div>
  );
}
