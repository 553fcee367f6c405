/** A verdict in a few words, in the colour of its limit. */
export function Limit({ limit, text }: { limit: string; text: string }) {
  return (
    <span class="chip" data-kind={limit}>
      {text}
    </span>
  );
}
