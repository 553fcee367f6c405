import type { ListedEntry } from "#ridge";
import { usePage } from "../context";
import { stateUrl } from "../state";

/** Says what the selected kernel lacks, and leads to another that has it. */
export function Unrecorded({ other, children }: { other?: ListedEntry; children: string }) {
  const { state } = usePage();
  return (
    <p class="empty">
      {children}{" "}
      {other && (
        <a class="jump" href={stateUrl({ ...state, entry: other.id, at: undefined })}>
          Show those of {other.label}
        </a>
      )}
    </p>
  );
}
