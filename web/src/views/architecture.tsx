import { Awaiting } from "../components/awaiting";
import { BUSY_PERCENT, SATURATED_PERCENT } from "../components/bar";
import { Card } from "../components/card";
import { KernelHeading } from "../components/kernel-heading";
import { useTables, type ViewProps } from "../context";
import { ChannelGrid } from "./channels";
import { Diagram } from "./diagram";

export function Architecture(props: ViewProps) {
  const pending = useTables(props.selected);
  const key = (
    <>
      <span class="swatch" data-heat="busy" /> from {BUSY_PERCENT}% of peak
      <span class="swatch" data-heat="saturated" /> from {SATURATED_PERCENT}%
    </>
  );
  return (
    <>
      <KernelHeading {...props} fuller={pending.data?.heading} />
      <Awaiting pending={pending}>
        {({ chart, blocks }) => (
          <Card title="Architecture" aside={key}>
            <Diagram chart={chart} blocks={blocks} inL2={<ChannelGrid entry={props.selected} />} />
          </Card>
        )}
      </Awaiting>
    </>
  );
}
