import type { ComponentChildren } from "preact";
import { Card } from "../components/card";
import { usePage } from "../context";
import type { Block, WorkloadIndex } from "../data/answers";
import { stateUrl } from "../state";

export interface Row {
  key: string;
  id: string | null;
  name: string;
}

interface Props<T> {
  rows: T[];
  /** The workload whose chip gave the rows their ids. */
  layout: WorkloadIndex;
  children: (rows: T[]) => ComponentChildren;
}

const tableIdOf = ({ id }: Row) => id?.split(".", 2).join(".") ?? "";

function matcher(search: string, { about }: WorkloadIndex) {
  const words = search.toLowerCase().split(/\s+/);
  return (row: Row, title: string) => {
    const text = [row.id, row.key, row.name, title, about[row.key]?.text].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

function BlockList({ blocks, open }: { blocks: Block[]; open?: Block }) {
  const { state, set } = usePage();
  return (
    <aside>
      <div class="search">
        <input
          type="search"
          aria-label="Search metrics"
          placeholder="Search metrics"
          value={state.search ?? ""}
          onInput={(e) => set({ search: e.currentTarget.value || undefined }, { replace: true })}
        />
      </div>
      <nav aria-label="Blocks">
        {blocks.map((block) => (
          <a
            key={block.id}
            href={stateUrl({ ...state, block: block.alias, search: undefined })}
            aria-current={block === open}
          >
            <small>{block.id}</small>
            {block.title}
          </a>
        ))}
      </nav>
    </aside>
  );
}

/** Sorts rows into their tables, and shows those of one block or those that a search finds. */
export function MetricTables<T extends Row>({ rows, layout, children }: Props<T>) {
  const { block, search } = usePage().state;
  const { blocks } = layout;
  const open = search ? undefined : (blocks.find(({ alias }) => alias === block) ?? blocks[0]);
  const matches = matcher(search ?? "", layout);
  const tables = (open ? [open] : blocks)
    .flatMap(({ tables }) => tables)
    .map((table) => ({
      ...table,
      rows: rows.filter((row) => tableIdOf(row) === table.id && matches(row, table.title)),
    }))
    .filter((table) => table.rows.length > 0);
  return (
    <div class="with-blocks">
      <BlockList blocks={blocks} open={open} />
      <div class="stack">
        {tables.map((table) => (
          <Card key={table.id} title={table.title} aside={table.id}>
            {children(table.rows)}
          </Card>
        ))}
        {tables.length === 0 && <p class="empty">No metric matches.</p>}
      </div>
    </div>
  );
}

interface NameProps {
  row: Row & { lacks?: string[] };
  layout: WorkloadIndex;
}

/** A metric's name, which opens to its explanation. */
export function MetricName({ row, layout }: NameProps) {
  const about = layout.about[row.key];
  return (
    <details key={row.id ?? row.key}>
      <summary>
        {row.name}
        <small class="wide">{about?.text}</small>
      </summary>
      <p>
        {about?.text} {about?.caveat}
      </p>
      {row.lacks && <p>The workload lacks {row.lacks.join(", ")}.</p>}
      <code>ridge explain {row.key}</code>
    </details>
  );
}
