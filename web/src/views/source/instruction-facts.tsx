import type { ComponentChildren } from "preact";
import type { CodeLink } from "#ridge";
import { Facts } from "../../components/facts";
import { Place } from "../../components/place";
import type { PaneProps } from "./panes";

/** A barrier or a load may be what hundreds of instructions wait for. */
const MOST_LINKS = 8;

/** Says what the selected instruction's row has no room for. */
export function InstructionFacts({ listing, at = -1, onSelect }: PaneProps) {
  const { instructions, instruction_links, line_links, lines } = listing;
  const { line = -1, waits_for = [], awaited_by = [], facts = [] } = instruction_links[at] ?? {};
  const codeOf = ({ columns, rows }: typeof lines, row: number) => (
    <code>{rows[row]?.cells[columns.findIndex(({ kind }) => kind === "name")]?.text}</code>
  );
  if (!instruction_links[at]) return null;

  const all: [string, ComponentChildren][] = [["Instruction", codeOf(instructions, at)]];
  const place = line_links[line];
  if (place) {
    all.push([
      "Line",
      <>
        <Place link={place} /> {codeOf(lines, line)}
      </>,
    ]);
  }
  const addLinks = (label: string, links: CodeLink[]) => {
    const buttons = links.slice(0, MOST_LINKS).map(({ text, instruction = -1 }) => (
      <button key={instruction} class="jump" onClick={() => onSelect(instruction)}>
        {text}
      </button>
    ));
    const more = links.length > MOST_LINKS && `and ${links.length - MOST_LINKS} more`;
    if (links.length > 0) all.push([label, <span class="links">{[...buttons, more]}</span>]);
  };
  addLinks("Waits for", waits_for);
  addLinks("Awaited by", awaited_by);
  for (const { label, text } of facts) all.push([label, text]);
  return (
    <div class="instruction-facts" aria-label="Selected instruction">
      <Facts facts={all} />
    </div>
  );
}
