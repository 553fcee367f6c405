import type { ComponentChildren } from "preact";
import type { Pending } from "../data/use-answer";
import { sentence } from "../format";

interface Props<T> {
  pending: Pending<T>;
  children: (data: T) => ComponentChildren;
}

/** Draws an answer once it is there, and fades it while a newer one is on its way. */
export function Awaiting<T>({ pending: { data, error, loading }, children }: Props<T>) {
  return (
    <div class="stack" aria-busy={loading}>
      {error !== undefined && <p role="alert">{sentence(error)}</p>}
      {data !== undefined && children(data)}
    </div>
  );
}
