import type { Section } from "#ridge";
import { usePage, type ViewProps } from "../context";
import { Chip } from "./chip";
import { Elements } from "./document";

/** Names the selected kernel with the notes on its numbers, and offers the others. */
export function KernelHeading({ answer, selected, fuller }: ViewProps & { fuller?: Section }) {
  const { set } = usePage();
  const { heading } = selected;
  return (
    <>
      <div class="kernel-heading">
        <select
          aria-label="Selected kernel"
          title={selected.name}
          value={selected.id}
          onChange={(event) => set({ entry: event.currentTarget.value })}
        >
          {answer.entries.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
        <Chip status={heading.status} />
        <span class="muted">{heading.aside}</span>
      </div>
      <Elements of={fuller?.title === heading.title ? fuller : heading} />
    </>
  );
}
