import { Elements, Sections } from "../components/document";
import type { ViewProps } from "../context";

export function System({ answer }: ViewProps) {
  return (
    <>
      <Elements of={answer.heading} />
      <div class="columns system">
        <Sections of={answer.system} whole />
      </div>
    </>
  );
}
