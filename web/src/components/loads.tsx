import { percent } from "../format";
import { Bar } from "./bar";

export interface Load {
  label: string;
  percent: number | null;
  detail: string;
}

interface Props {
  loads: Load[];
  /** They are mere shares, so a long bar is no warning. */
  plain?: boolean;
  /** For a narrow card or long details. */
  stacked?: boolean;
}

/** How near each of some units came to its limit. */
export function Loads({ loads, plain, stacked }: Props) {
  return (
    <ul class={stacked ? "loads stacked" : "loads"}>
      {loads.map((load) => (
        <li key={load.label}>
          <span>{load.label}</span>
          <Bar percent={load.percent} isLoad={!plain} />
          <b>{percent(load.percent)}</b>
          <small>{load.detail}</small>
        </li>
      ))}
    </ul>
  );
}
