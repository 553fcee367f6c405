// The two tables of a listing. Both show and change one selection, which is an instruction.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { CodeListing } from "#ridge";
import { isInEditor, openInEditor } from "../../editor";
import { CodeTable, type Item } from "./code-table";

export interface PaneProps {
  listing: CodeListing;
  at?: number;
  onSelect: (instruction: number) => void;
}

export function Lines({ listing, at = -1, onSelect }: PaneProps) {
  const { lines, line_links, instruction_links } = listing;
  const items = useMemo(
    () =>
      line_links.flatMap(({ file }, row): Item[] => [
        ...(file === line_links[row - 1]?.file
          ? []
          : [{ depth: 0, heading: <bdi title={file}>{file}</bdi> }]),
        { depth: 0, row },
      ]),
    [listing],
  );
  const lineOf = (instruction = -1) => instruction_links[instruction]?.line;
  const causes = instruction_links[at]?.waits_for?.map(({ instruction }) => lineOf(instruction));
  const opener = (text: string, row: number) => (
    <button class="jump" onClick={() => line_links[row] && openInEditor(line_links[row])}>
      {text}
    </button>
  );
  return (
    <CodeTable
      label="Lines"
      table={lines}
      items={items}
      selected={lineOf(at)}
      onSelect={(row) => onSelect(line_links[row]?.instruction ?? 0)}
      relationOf={(row) => (causes?.includes(row) ? "linked" : undefined)}
      draw={(text, { heading }, row) =>
        isInEditor && heading === "Line" ? opener(text, row) : undefined
      }
    />
  );
}

/** Gives the loops that an instruction lies in, from the outermost. */
function loopsAround({ instruction_links, loops }: CodeListing, instruction: number): number[] {
  const around: number[] = [];
  let loop = instruction_links[instruction]?.loop;
  for (; loop !== undefined; loop = loops[loop]?.parent) around.unshift(loop);
  return around;
}

export function Instructions({ listing, at = -1, onSelect }: PaneProps) {
  const { instructions, instruction_links, loops } = listing;
  const [folded, setFolded] = useState<number[]>([]);
  const unfold = (some: number[]) => setFolded(folded.filter((loop) => !some.includes(loop)));
  useLayoutEffect(() => unfold(loopsAround(listing, at)), [at]);

  const items = useMemo(() => {
    const headingOf = (loop: number) => (
      <button
        aria-expanded={!folded.includes(loop)}
        onClick={() => (folded.includes(loop) ? unfold([loop]) : setFolded([...folded, loop]))}
      >
        {loops[loop]?.title}
      </button>
    );
    return instructions.rows.flatMap((_, row) => {
      const around = loopsAround(listing, row);
      const own: Item[] = [];
      for (const [depth, loop] of around.entries()) {
        if (loops[loop]?.first === row) own.push({ depth, heading: headingOf(loop) });
        if (folded.includes(loop)) return own;
      }
      return [...own, { depth: around.length, row }];
    });
  }, [listing, folded]);

  const { line, waits_for = [] } = instruction_links[at] ?? {};
  const relationOf = (row: number) => {
    if (waits_for.some(({ instruction }) => instruction === row)) return "linked";
    return line !== undefined && instruction_links[row]?.line === line ? "same" : undefined;
  };
  const linkToCause = (text: string, row: number) => {
    const cause = instruction_links[row]?.waits_for?.[0];
    const follow = (click: MouseEvent) => {
      click.stopPropagation();
      onSelect(cause?.instruction ?? row);
    };
    // The text may be about another delay, such as a stall that no instruction causes.
    const [mnemonic] = cause?.text.split(" ") ?? [];
    if (mnemonic === undefined || !text.includes(mnemonic)) return undefined;
    return (
      <button class="jump" title={text} onClick={follow}>
        {text}
      </button>
    );
  };
  return (
    <CodeTable
      label="Instructions"
      table={instructions}
      {...{ items, onSelect, relationOf }}
      selected={at}
      draw={(text, { kind }, row) => (kind === "phrase" ? linkToCause(text, row) : undefined)}
    />
  );
}
