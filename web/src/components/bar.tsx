/** From this share of its peak on, a unit is yellow, and from the next on, orange. */
export const BUSY_PERCENT = 50;
export const SATURATED_PERCENT = 80;

export function heatOf(percent: number | null | undefined) {
  if (percent == null || percent < BUSY_PERCENT) return undefined;
  return percent < SATURATED_PERCENT ? "busy" : "saturated";
}

interface Props {
  percent?: number | null;
  /** Whether a long bar means that a unit is near its limit. */
  isLoad?: boolean;
}

export function Bar({ percent, isLoad }: Props) {
  if (percent == null) return <span />;
  return (
    <span class="bar" data-heat={isLoad ? heatOf(percent) : undefined}>
      <span style={{ width: `${Math.min(percent, 100)}%` }} />
    </span>
  );
}

/** The bar of a speed-up is logarithmic, and full at this one or its inverse. */
const FULL_BAR = 4;

export function SpeedupBar({ speedup }: { speedup: number }) {
  const reach = 50 * Math.min(1, Math.abs(Math.log(speedup)) / Math.log(FULL_BAR));
  return (
    <span class="bar two-way">
      <span style={{ width: `${reach}%`, marginLeft: `${speedup > 1 ? 50 : 50 - reach}%` }} />
    </span>
  );
}
