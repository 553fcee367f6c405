import { useRef } from "preact/hooks";
import type { ListedEntry, SourceAnswer } from "#ridge";
import { Awaiting } from "../../components/awaiting";
import { Card } from "../../components/card";
import { Elements, Sections } from "../../components/document";
import { KernelHeading } from "../../components/kernel-heading";
import { Unrecorded } from "../../components/unrecorded";
import { comparisonOf, usePage, type ViewProps } from "../../context";
import { useAnswer } from "../../data/use-answer";
import { BeforeAndAfter } from "./before-and-after";
import { InstructionFacts } from "./instruction-facts";
import { Instructions, Lines } from "./panes";
import { Waves } from "./waves";

/** Finds the entry's counterpart in the baseline, if that has a listing too. */
function usePair({ id }: ListedEntry) {
  const page = usePage();
  const { source, index, current, baseline } = page;
  const request = comparisonOf(page, current);
  const canCompare =
    baseline !== current &&
    index.workloads[baseline ?? -1]?.has_listings &&
    source.offers("comparison", request);
  const pending = useAnswer(source, "comparison", canCompare ? request : undefined);
  const pairs = pending.loading ? [] : (pending.data?.pairs ?? []);
  return { ...pending, data: pairs.find((one) => one.entry_after === id && one.has_listings) };
}

function Listing({ entry, answer }: { entry: ListedEntry; answer: SourceAnswer }) {
  const { state, set } = usePage();
  const { listing, notes, has_waves } = answer;
  const { data: pair, loading } = usePair(entry);
  const isBeside = pair !== undefined && state.beside !== undefined;
  const code = useRef<HTMLDivElement>(null);
  const onSelect = (instruction: number) => set({ at: String(instruction) }, { replace: true });
  const pane = { listing, at: Number(state.at ?? listing.start), onSelect };
  const reveal = (instruction: number) => {
    onSelect(instruction);
    code.current?.scrollIntoView({ block: "nearest" });
  };
  return (
    <div class="stack" aria-busy={loading}>
      <Elements of={notes} />
      {pair && (
        <div class="controls">
          <button
            aria-pressed={isBeside}
            onClick={() => set({ beside: isBeside ? undefined : "" })}
          >
            Beside the baseline
          </button>
        </div>
      )}
      {isBeside ? (
        <BeforeAndAfter pair={pair} {...pane} />
      ) : (
        <>
          <Card title="Code" aside={listing.heading.aside}>
            <Elements of={listing.heading} />
            <div ref={code} class="panes">
              {listing.line_links.length > 0 && <Lines {...pane} />}
              <Instructions {...pane} />
            </div>
            <InstructionFacts {...pane} />
          </Card>
          {has_waves && <Waves kernel={entry.index} onSelect={onSelect} />}
          <Sections of={listing.summaries} onSelect={({ key }) => reveal(Number(key))} />
        </>
      )}
    </div>
  );
}

export function Source(props: ViewProps) {
  const { source, current } = usePage();
  const { selected } = props;
  const request = { workload: current, index: selected.index };
  const pending = useAnswer(source, "source", selected.has_listing ? request : undefined);
  return (
    <>
      <KernelHeading {...props} />
      {!selected.has_listing && (
        <Unrecorded other={props.answer.entries.find(({ has_listing }) => has_listing)}>
          This kernel's instructions were not recorded.
        </Unrecorded>
      )}
      <Awaiting pending={{ ...pending, data: pending.loading ? undefined : pending.data }}>
        {(answer) => <Listing entry={selected} answer={answer} />}
      </Awaiting>
    </>
  );
}
