import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export interface Column<Row> {
  title: string;
  /** A name takes the room that is left, and is cut short. */
  kind?: "number" | "name";
  cell: (row: Row) => ComponentChildren;
  /** Makes it sortable. */
  order?: (row: Row) => number | string | null | undefined;
  /** Left out in a narrow window. */
  optional?: boolean;
}

interface Props<Row> {
  columns: Column<Row>[];
  rows: Row[];
  /** It then scrolls in a box of its own, and rows are drawn as they come near. */
  long?: boolean;
  isSelected?: (row: Row) => boolean;
  onSelect?: (row: Row) => void;
  /** A column's title, after a minus for descending. Unset, the table keeps it itself. */
  sort?: [string | undefined, (sort: string) => void];
}

const ROWS_AT_A_TIME = 30;

/** Rows without a value come last either way. */
function sorted<Row>(rows: Row[], order: Column<Row>["order"], descending: boolean): Row[] {
  if (!order) return rows;
  return [...rows].sort((first, second) => {
    const [a, b] = [order(first), order(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const rising = typeof a === "string" ? a.localeCompare(String(b)) : a - Number(b);
    return descending ? -rising : rising;
  });
}

export function Table<Row>({ columns, rows, long, isSelected, onSelect, sort }: Props<Row>) {
  const [drawn, setDrawn] = useState(ROWS_AT_A_TIME);
  const drawMore = ({ scrollTop, clientHeight, scrollHeight }: HTMLElement) => {
    if (drawn < rows.length && scrollTop + 2 * clientHeight > scrollHeight)
      setDrawn(drawn + ROWS_AT_A_TIME);
  };
  const ownSort = useState<string>();
  const [sortedBy, setSort] = sort ?? ownSort;
  const descending = sortedBy?.startsWith("-") ?? false;
  const active = columns.find(({ title }) => title === sortedBy?.replace(/^-/, ""));
  const classOf = ({ kind, optional }: Column<Row>) => `${kind ?? ""}${optional ? " wide" : ""}`;
  const toggle = (column: Column<Row>) => {
    const down = column === active ? !descending : column.kind === "number";
    setSort((down ? "-" : "") + column.title);
  };

  return (
    <div class={long ? "scroll long" : "scroll"} onScroll={(e) => drawMore(e.currentTarget)}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                class={classOf(column)}
                aria-sort={column !== active ? undefined : descending ? "descending" : "ascending"}
              >
                {column.order ? (
                  <button onClick={() => toggle(column)}>{column.title}</button>
                ) : (
                  column.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sorted(rows, active?.order, descending)
            .slice(0, long ? drawn : undefined)
            .map((row) => (
              <tr
                aria-current={isSelected?.(row)}
                tabIndex={onSelect && 0}
                onClick={onSelect && (() => onSelect(row))}
                onKeyDown={({ key }) => (key === "Enter" ? onSelect?.(row) : undefined)}
              >
                {columns.map((column) => (
                  <td key={column.title} class={classOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
