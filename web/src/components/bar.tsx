import { percent as percentText } from "../format";

/** From this share of its peak on, a unit is yellow, and from the next on, orange. */
export const BUSY_PERCENT = 50;
export const SATURATED_PERCENT = 80;

export function heatOf(percent: number | null | undefined) {
  if (percent == null || percent < BUSY_PERCENT) return undefined;
  return percent < SATURATED_PERCENT ? "busy" : "saturated";
}

interface Props {
  percent: number | null;
  /** Whether a long bar means that a unit is near its limit. */
  isLoad?: boolean;
}

export function Bar({ percent, isLoad }: Props) {
  if (percent === null) return <span />;
  return (
    <span class="bar" data-heat={isLoad ? heatOf(percent) : undefined}>
      <span style={{ width: `${Math.min(percent, 100)}%` }} />
    </span>
  );
}

/** A percentage with its bar, for a table's cell. */
export function Share({ of }: { of: number | null }) {
  return (
    <span class="share">
      <Bar percent={of} />
      {percentText(of)}
    </span>
  );
}
