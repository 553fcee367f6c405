// Draws a table of code. It may have tens of thousands of rows, so only those in sight exist.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cell, Column, Table } from "#ridge";

const ROW_HEIGHT = 22;
const ROWS_IN_SIGHT = 24;
const SPARE_ROWS = 12;
/** A rare instruction of more characters must not push the columns after it aside. */
const WIDEST_CODE = 72;

/** An item is a row of the table, or a heading between rows. */
export type Item = { depth: number } & ({ row: number } | { heading: ComponentChildren });

interface Props {
  label: string;
  table: Table;
  items: Item[];
  selected?: number;
  onSelect: (row: number) => void;
  /** This says how a row is related to the selection, if it is. */
  relationOf?: (row: number) => "same" | "linked" | undefined;
  /** This may draw something else for a cell's text. */
  draw?: (text: string, column: Column, row: number) => ComponentChildren;
}

/** Code has room for the rules of a few loops before it. A phrase gives way first, and then code. */
function trackOf({ heading, kind }: Column, longest: number, isLast: boolean): string {
  const width = Math.max(longest, heading.length) + 1.75;
  if (kind === "name")
    return `minmax(14ch, ${isLast ? "1fr" : `${Math.min(width + 4, WIDEST_CODE)}ch`})`;
  return kind === "phrase" ? `minmax(${Math.min(width + 1, 20)}ch, 1fr)` : `${width}ch`;
}

function measure({ columns, rows }: Table) {
  const shown = columns.flatMap((column, i) => {
    const longest = rows.reduce((most, { cells }) => Math.max(most, cells[i]?.text.length ?? 0), 0);
    return longest > 0
      ? [{ column, i, track: trackOf(column, longest, i === columns.length - 1) }]
      : [];
  });
  const share = columns.findIndex(({ kind }) => kind === "share");
  const hottest = rows.reduce((most, { cells }) => Math.max(most, cells[share]?.number ?? 0), 0);
  const tracks = (some: typeof shown) => some.map(({ track }) => track).join(" ");
  const narrow = tracks(shown.filter(({ column }) => !column.fit));
  return { shown, share, hottest, style: { "--all": tracks(shown), "--narrow": narrow } };
}

export function CodeTable({ label, table, items, selected, onSelect, relationOf, draw }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const centred = useRef<Table>();
  const [top, setTop] = useState(0);
  const { shown, share, hottest, style } = useMemo(() => measure(table), [table]);
  const place = items.findIndex((item) => "row" in item && item.row === selected);

  useLayoutEffect(() => {
    if (!box.current || place < 0) return;
    const { scrollTop, clientHeight } = box.current;
    const y = place * ROW_HEIGHT;
    const isInSight = y >= scrollTop && y + 2 * ROW_HEIGHT <= scrollTop + clientHeight;
    if (!isInSight || centred.current !== table) box.current.scrollTop = y - clientHeight / 2;
    centred.current = table;
    setTop(Math.floor(box.current.scrollTop / ROW_HEIGHT));
  }, [selected, table, place < 0]);

  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const ahead = by > 0 ? items.slice(place + 1) : items.slice(0, Math.max(place, 0)).reverse();
    const next = ahead.find((item) => "row" in item);
    if (next) onSelect(next.row);
  };
  const classOf = ({ kind = "text", fit }: Column) => (fit ? `${kind} optional` : kind);
  const drawItem = (item: Item, at: number) => {
    const position = { top: (at + 1) * ROW_HEIGHT, "--depth": item.depth };
    if ("heading" in item) {
      return (
        <div key={at} class="code-heading" style={position}>
          {item.heading}
        </div>
      );
    }
    const cells = table.rows[item.row]?.cells ?? [];
    const heat = hottest > 0 ? Math.sqrt((cells[share]?.number ?? 0) / hottest) : 0;
    return (
      <div
        key={at}
        role="row"
        aria-selected={item.row === selected}
        data-relation={relationOf?.(item.row)}
        style={{ ...position, "--heat": heat }}
        onClick={() => onSelect(item.row)}
      >
        {shown.map(({ column, i }) => {
          const { text, tone } = cells[i] as Cell;
          return (
            <span key={i} role="gridcell" class={classOf(column)} data-tone={tone} title={text}>
              {(text && draw?.(text, column, item.row)) ?? text}
            </span>
          );
        })}
      </div>
    );
  };

  const first = Math.max(Math.min(top, items.length - ROWS_IN_SIGHT) - SPARE_ROWS, 0);
  return (
    <div
      ref={box}
      class="code"
      role="grid"
      aria-label={label}
      tabIndex={0}
      style={{ ...style, "--row": `${ROW_HEIGHT}px`, "--rows": ROWS_IN_SIGHT }}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: (items.length + 1) * ROW_HEIGHT }}>
        <div role="row" class="code-columns">
          {shown.map(({ column, i }) => (
            <span key={i} role="columnheader" class={classOf(column)}>
              {column.heading}
            </span>
          ))}
        </div>
        {items
          .slice(first, first + ROWS_IN_SIGHT + 2 * SPARE_ROWS)
          .map((item, i) => drawItem(item, first + i))}
      </div>
    </div>
  );
}
