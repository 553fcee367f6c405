import type { Measurement } from "../data/report";
import { measured } from "../format";

interface Props {
  of: Measurement;
  write?: (value: number | null | undefined) => string;
}

export function Value({ of, write }: Props) {
  const text = measured(of, write);
  if (of.impossible) {
    return (
      <span class="impossible" title="The counters gave a result that is physically impossible">
        {text}!
      </span>
    );
  }
  return <span class={of.value === null && !of.range ? "missing" : undefined}>{text}</span>;
}
