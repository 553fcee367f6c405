import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Cell, Column, Row, Table as TableValue } from "#ridge";
import { Bar, SpeedupBar } from "./bar";
import { Chip } from "./chip";
import { Place } from "./place";
import { useFit } from "./use-fit";
import { depthOf, useFolding } from "./use-folding";

export interface TableProps {
  /** Unless this is set, it scrolls in a box of its own, and rows are drawn as they come near. */
  whole?: boolean;
  /** Indented rows then fold into the one above them. */
  folds?: boolean;
  /** Only a row with a key can be selected. */
  selected?: string;
  onSelect?: (row: Row) => void;
  /** This is a column's heading, after a minus for descending. Unset, the table keeps it itself. */
  sort?: [string | undefined, (sort: string) => void];
  /** Only the columns with these headings sort, if any are given. */
  sortable?: string[];
  /** This may draw something else for the text of a row's first phrase. */
  phrase?: (text: string, row: Row) => ComponentChildren;
}

/** A table with no more rows than this is always drawn whole. */
const FEW_ROWS = 15;
const ROWS_AT_A_TIME = 30;
/** Optional columns give way to so many characters of a name. */
const WANTED_CHARACTERS = 44;

const isNumeric = ({ kind }: Column) => kind === "number" || kind === "share" || kind === "speedup";
const isElastic = ({ kind }: Column) => kind === "name" || kind === "phrase" || kind === "prose";

/** Finds the column with the longest text among those that may wrap. It takes the spare room. */
function widestColumn({ columns, rows }: TableValue): { place: number; length: number } {
  const lengths = columns.map((column, i) =>
    isElastic(column)
      ? rows.reduce((most, { cells }) => Math.max(most, cells[i]?.text.length ?? 0), 0)
      : 0,
  );
  const length = Math.max(0, ...lengths);
  return { place: length > 0 ? lengths.indexOf(length) : -1, length };
}

/** Rows without a value come last either way. */
function sorted({ rows, columns }: TableValue, by: number, descending: boolean): Row[] {
  const column = columns[by];
  if (!column) return rows;
  const order = ({ cells }: Row) => (isNumeric(column) ? cells[by]?.number : cells[by]?.text);
  return [...rows].sort((first, second) => {
    const [a, b] = [order(first), order(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const rising = typeof a === "string" ? a.localeCompare(String(b)) : a - Number(b);
    return descending ? -rising : rising;
  });
}

function canSort({ rows }: TableValue, column: Column, i: number): boolean {
  // An indented row belongs under the one before it.
  if (rows.length < 2 || rows.some(({ cells }) => cells[0]?.text.startsWith(" "))) return false;
  if (isNumeric(column)) return rows.some(({ cells }) => cells[i]?.number != null);
  return column.kind === "name" || column.kind === "badge";
}

function contentOf({ text, number }: Cell, { kind }: Column, { category, links }: Row) {
  if (text === "") return null;
  const link = links?.find((one) => one.text === text);
  if (link)
    return (
      <code>
        <Place link={link} />
      </code>
    );
  if (kind === "name") return <code title={text}>{text}</code>;
  if (kind === "phrase" || kind === "prose") return <span>{text}</span>;
  if (kind === "badge") return <Chip status={{ text, category }} />;
  if (number == null || (kind !== "share" && kind !== "speedup")) return text;
  return (
    <span class="share" data-kind={kind === "speedup" ? category : undefined}>
      {kind === "share" ? <Bar percent={number} /> : <SpeedupBar speedup={number} />}
      {text}
    </span>
  );
}

/** Scrolls the box alone, since the reader may be at the details further down the page. */
function revealSelection(box: HTMLElement) {
  const row = box.querySelector("tr[aria-current=true]")?.getBoundingClientRect();
  if (!row) return;
  const top = box.getBoundingClientRect().top;
  const above = row.top - top - (box.querySelector("thead")?.offsetHeight ?? 0);
  const below = row.bottom - top - box.clientHeight;
  box.scrollTop += Math.min(above, Math.max(Math.ceil(below), 0));
}

export function Table({ table, ...props }: TableProps & { table: TableValue }) {
  const { selected, onSelect, sortable, phrase } = props;
  const [scrolledTo, setScrolledTo] = useState(ROWS_AT_A_TIME);
  const ownSort = useState<string>();
  const [sortedBy, setSort] = props.sort ?? ownSort;
  const descending = sortedBy?.startsWith("-") ?? false;
  const active = table.columns.findIndex(({ heading }) => heading === sortedBy?.replace(/^-/, ""));
  const toggle = (column: Column, i: number) =>
    setSort(((i === active ? !descending : isNumeric(column)) ? "-" : "") + column.heading);

  const isTree = props.folds === true && table.rows.some((row) => depthOf(row) > 0);
  const unfolded = useFolding(isTree ? table.rows : []);
  const isWhole = props.whole === true || isTree || table.rows.length <= FEW_ROWS;
  const rows = isTree ? [...unfolded.keys()] : sorted(table, active, descending);
  const place = selected === undefined ? -1 : rows.findIndex(({ key }) => key === selected);
  const drawn = Math.max(scrolledTo, place + ROWS_AT_A_TIME);
  const drawMore = ({ scrollTop, clientHeight, scrollHeight }: HTMLElement) => {
    if (drawn < rows.length && scrollTop + 2 * clientHeight > scrollHeight)
      setScrolledTo(drawn + ROWS_AT_A_TIME);
  };
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (box.current) revealSelection(box.current);
  }, [selected]);
  useFit(box, table);

  const shown = [...table.columns.entries()].filter(([i]) =>
    table.rows.some(({ cells }) => cells[i]?.text),
  );
  if (shown.length === 0) return null;
  const widest = widestColumn(table);
  // What `phrase` draws may open to paragraphs.
  const firstPhrase = shown.find(([, { kind }]) => phrase && kind === "phrase")?.[0];
  const elastic = firstPhrase ?? widest.place;
  const classOf = (column: Column, i: number) =>
    [isNumeric(column) && "number", i === elastic && "elastic", column.kind, column.fit]
      .filter(Boolean)
      .join(" ");

  const header = shown.map(([i, column]) => (
    <th
      key={i}
      class={classOf(column, i)}
      aria-sort={i !== active ? undefined : descending ? "descending" : "ascending"}
    >
      {column.heading &&
      canSort(table, column, i) &&
      (sortable?.includes(column.heading) ?? true) ? (
        <button onClick={() => toggle(column, i)}>{column.heading}</button>
      ) : (
        column.heading
      )}
    </th>
  ));
  const line = (row: Row) => {
    const fold = unfolded.get(row);
    const select =
      fold?.toggle ?? (onSelect && row.key !== undefined ? () => onSelect(row) : undefined);
    return (
      <tr
        aria-current={selected !== undefined && row.key === selected}
        aria-expanded={fold?.isOpen}
        tabIndex={select && 0}
        onClick={select}
        onKeyDown={({ key }) => (key === "Enter" ? select?.() : undefined)}
      >
        {shown.map(([i, column]) => {
          const cell = row.cells[i] as Cell;
          const own =
            isTree && i === 0 ? (
              <code class="branch" style={{ "--depth": depthOf(row) }}>
                {cell.text.trimStart()}
              </code>
            ) : (
              i === firstPhrase && phrase?.(cell.text, row)
            );
          return (
            <td key={i} class={classOf(column, i)} data-tone={cell.tone}>
              {own || contentOf(cell, column, row)}
            </td>
          );
        })}
      </tr>
    );
  };
  return (
    <div
      ref={box}
      class={isWhole ? "scroll" : "scroll long"}
      style={{ "--wanted": `${Math.min(widest.length, WANTED_CHARACTERS)}ch` }}
      onScroll={(e) => drawMore(e.currentTarget)}
    >
      <table>
        {shown.some(([, { heading }]) => heading) && (
          <thead>
            <tr>{header}</tr>
          </thead>
        )}
        <tbody>{(isWhole ? rows : rows.slice(0, drawn)).map(line)}</tbody>
      </table>
    </div>
  );
}
