import { percent } from "../format";
import { Bar } from "./bar";

export interface Load {
  label: string;
  percent: number | null;
  detail: string;
}

/** How near each of some units came to its limit. */
export function Loads({ loads }: { loads: Load[] }) {
  return (
    <ul class="loads">
      {loads.map((load) => (
        <li key={load.label}>
          <span>{load.label}</span>
          <Bar percent={load.percent} isLoad />
          <b>{percent(load.percent)}</b>
          <small>{load.detail}</small>
        </li>
      ))}
    </ul>
  );
}
