import { useState } from "preact/hooks";
import type { ListedPair, Row } from "#ridge";
import { Awaiting } from "../../components/awaiting";
import { Card } from "../../components/card";
import { Sections } from "../../components/document";
import { usePage } from "../../context";
import { useAnswer } from "../../data/use-answer";
import { InstructionFacts } from "./instruction-facts";
import { Instructions, Lines, type PaneProps } from "./panes";

function Side({ title, workload, ...pane }: PaneProps & { title: string; workload?: number }) {
  const name = usePage().index.workloads[workload ?? -1]?.name;
  return (
    <Card title={title} aside={`${name ?? ""}: ${pane.listing.heading.aside ?? ""}`}>
      {pane.listing.line_links.length > 0 && <Lines {...pane} />}
      <Instructions {...pane} />
      <InstructionFacts {...pane} />
    </Card>
  );
}

/** Sets the baseline's listing beside the one after. A changed line selects its code in both. */
export function BeforeAndAfter({ pair, ...after }: PaneProps & { pair: ListedPair }) {
  const { source, current, baseline } = usePage();
  const pending = useAnswer(source, "source", { workload: baseline, index: pair.before });
  const [atBefore, setAtBefore] = useState<number>();
  const [change, setChange] = useState<string>();
  const showChange = ({ key }: Row) => {
    const [first, second] = key?.split(" ") ?? [];
    setChange(key);
    // Nothing is selected in a run that lacks the line.
    setAtBefore(first ? Number(first) : -1);
    after.onSelect(second ? Number(second) : -1);
  };
  return (
    <>
      <div class="stack cost-changes">
        <Sections of={pair.cost_changes.slice(0, 1)} selected={change} onSelect={showChange} />
      </div>
      <Awaiting pending={pending}>
        {({ listing }) => (
          <div class="columns sides">
            <Side
              title="Before"
              workload={baseline}
              listing={listing}
              at={atBefore ?? listing.start}
              onSelect={setAtBefore}
            />
            <Side title="After" workload={current} {...after} />
          </div>
        )}
      </Awaiting>
      <Sections of={pair.cost_changes.slice(1)} />
    </>
  );
}
