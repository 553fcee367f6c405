import type { Status } from "#ridge";

/** Shows a limit or an outcome in a few words, in the colour of its category. */
export function Chip({ status: { text, category = "" } }: { status: Status }) {
  if (!text) return null;
  return (
    <span class="chip" data-kind={category}>
      {text}
    </span>
  );
}
