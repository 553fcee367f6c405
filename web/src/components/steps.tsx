import type { CodeLink, StepList } from "#ridge";
import { usePage } from "../context";
import { openInEditor } from "../editor";
import { type State, stateUrl } from "../state";
import { Place } from "./place";

export interface StepProps {
  /** This selects the kernel that the steps are about, if it is not the selected one. */
  selection?: State;
}

function Places({ text, links, selection }: StepProps & { text: string; links: CodeLink[] }) {
  const { state } = usePage();
  let rest = text;
  const parts = links.map((link) => {
    const before = rest.slice(0, rest.indexOf(link.text));
    rest = rest.slice(before.length + link.text.length);
    const href = stateUrl({ ...state, ...selection, view: "source", at: String(link.instruction) });
    return (
      <>
        {before}
        {link.instruction === undefined ? (
          <Place link={link} />
        ) : (
          <a class="jump" href={href} onClick={() => openInEditor(link)}>
            {link.text}
          </a>
        )}
      </>
    );
  });
  return (
    <p data-tone="strong">
      {parts}
      {rest}
    </p>
  );
}

export function Steps({ steps, selection }: StepList & StepProps) {
  return (
    <ol class="steps">
      {steps.map(({ action, evidence, place, links = [], command, gain, check }) => (
        <li key={action}>
          <b>{action}</b>
          {evidence && <p>{evidence}</p>}
          {place && <Places text={place} links={links} selection={selection} />}
          {command && <pre>{command}</pre>}
          {gain.text && <p data-tone={gain.tone}>{gain.text}</p>}
          {check && <p class="muted">{check}</p>}
        </li>
      ))}
    </ol>
  );
}
