import type { Row, Section, TableBlock } from "#ridge";
import { Elements, Sections } from "../components/document";
import { usePage } from "../context";
import { leadOf } from "../format";
import { stateUrl } from "../state";

/** A comparison may show metrics that only another workload's chip has. */
function useAbout(): (row: Row) => Section | undefined {
  const { index, workload } = usePage();
  return ({ key = "" }) =>
    [workload, ...index.workloads].find(({ about }) => about[key])?.about[key];
}

/** Gives tables a way to draw a metric's name so that it opens to its explanation. */
export function useMetricNames() {
  const aboutOf = useAbout();
  return (name: string, row: Row) => {
    const about = aboutOf(row);
    return (
      about && (
        <details key={row.key}>
          <summary>
            {name}
            <small class="wide">{leadOf(about)}</small>
          </summary>
          <Elements of={about} />
          <code>ridge explain {row.key}</code>
        </details>
      )
    );
  };
}

function BlockList({ blocks, open }: { blocks: TableBlock[]; open?: TableBlock }) {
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
            key={block.alias}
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

/** Shows the tables of one block, or the rows of any that a search finds. */
export function MetricTables({ blocks }: { blocks: TableBlock[] }) {
  const { block, search } = usePage().state;
  const aboutOf = useAbout();
  const open = search ? undefined : (blocks.find(({ alias }) => alias === block) ?? blocks[0]);
  const words = search?.toLowerCase().split(/\s+/) ?? [];
  const found = (section: Section): Section[] => {
    const matches = (row: Row) => {
      const [id, name] = row.cells;
      const about = aboutOf(row);
      const text = [id?.text, name?.text, row.key, section.title, about && leadOf(about)].join(" ");
      return words.every((word) => text.toLowerCase().includes(word));
    };
    const elements = section.elements.flatMap((one) => {
      const rows = one.element === "table" ? one.rows.filter(matches) : [];
      return rows.length > 0 ? [{ ...one, rows }] : [];
    });
    return elements.length > 0 ? [{ ...section, elements }] : [];
  };
  const tables = open?.tables ?? blocks.flatMap((one) => one.tables.flatMap(found));
  return (
    <div class="with-blocks">
      <BlockList blocks={blocks} open={open} />
      <div class="stack">
        <Sections of={tables} phrase={useMetricNames()} whole />
        {tables.length === 0 && <p class="empty">No metric matches.</p>}
      </div>
    </div>
  );
}
