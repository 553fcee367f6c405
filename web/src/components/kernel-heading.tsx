import { usePage, type ViewProps } from "../context";
import { countOf, duration, percent } from "../format";
import { Limit } from "./limit";
import { Notes } from "./notes";

/** Names the selected kernel with the doubts about its numbers, and offers the others. */
export function KernelHeading({ entries, selected }: ViewProps) {
  const { set } = usePage();
  const { kernel } = selected;
  const facts = [
    countOf(kernel.dispatches, "dispatch"),
    kernel.duration_ns && `median ${duration(kernel.duration_ns.median)}`,
    kernel.percent_of_time !== null && `${percent(kernel.percent_of_time)} of the time`,
  ];
  return (
    <>
      <div class="kernel-heading">
        <select
          aria-label="Selected kernel"
          title={kernel.name}
          value={selected.id}
          onChange={(event) => set({ entry: event.currentTarget.value })}
        >
          {entries.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
        {kernel.verdict && <Limit limit={kernel.verdict.limit} text={kernel.verdict.title} />}
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      <Notes notes={kernel.notes} />
    </>
  );
}
