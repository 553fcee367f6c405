import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

/** As much of a file of data/panels as the dashboard needs. */
export interface Block {
  id: number;
  alias: string;
  title: string;
  tables: Table[];
}

export interface Table {
  id: number;
  title: string;
  per_channel?: boolean;
}

/** One dashboard serves all vendors, so a text that each words differently takes AMD's. */
const inAmdWords = (_key: unknown, value: unknown) =>
  value instanceof Object && "amd" in value ? value.amd : value;

/** The blocks whose tables the store holds. Chips may define a table each; the first names it. */
export function readBlocks(folder: string): Block[] {
  const isStored = (table: Table, index: number, all: Table[]) =>
    !table.per_channel && all.findIndex((other) => other.id === table.id) === index;
  return readdirSync(folder)
    .map((file) => parse(readFileSync(join(folder, file), "utf8"), inAmdWords) as Block)
    .map((block) => ({ ...block, tables: block.tables.filter(isStored) }))
    .filter((block) => block.tables.length > 0)
    .sort((a, b) => a.id - b.id);
}
