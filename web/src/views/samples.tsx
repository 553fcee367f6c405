import { Sections } from "../components/document";
import { KernelHeading } from "../components/kernel-heading";
import type { ViewProps } from "../context";

export function Samples(props: ViewProps) {
  const { samples, samples_of_no_kernel } = props.answer;
  return (
    <>
      <KernelHeading {...props} />
      <Sections of={[...(samples[props.selected.index] ?? []), ...samples_of_no_kernel]} />
    </>
  );
}
