import { Sections } from "../components/document";
import { KernelHeading } from "../components/kernel-heading";
import { Unrecorded } from "../components/unrecorded";
import type { ViewProps } from "../context";

export function Samples(props: ViewProps) {
  const { entries, samples, samples_of_no_kernel } = props.answer;
  const own = samples[props.selected.index];
  return (
    <>
      <KernelHeading {...props} />
      {!own && (
        <Unrecorded other={entries.find(({ index }) => samples[index])}>
          This kernel has no PC samples.
        </Unrecorded>
      )}
      <Sections of={[...(own ?? []), ...samples_of_no_kernel]} />
    </>
  );
}
