import { Card } from "../components/card";
import { Facts } from "../components/facts";
import { Loads } from "../components/loads";
import type { Entry } from "../context";
import type { Wording } from "../data/answers";
import type { Verdict } from "../data/report";
import { sentence } from "../format";

interface Props {
  verdict: Verdict;
  wording: Wording;
}

function Evidence({ verdict, wording }: Props) {
  const loads = wording.units.map((unit) => ({
    label: sentence(unit.label),
    percent: unit.percent,
    detail: unit.missing ?? unit.detail,
  }));
  return (
    <Card title={verdict.title} aside={wording.names_a_limit && `${verdict.confidence} confidence`}>
      {verdict.evidence && <p>{verdict.evidence}</p>}
      {verdict.doubts.length > 0 && (
        <p class="muted">Not high confidence: {verdict.doubts.join("; ")}.</p>
      )}
      {loads.some(({ percent }) => percent !== null) && <Loads loads={loads} />}
      {wording.facts.length > 0 && <Facts facts={wording.facts} />}
    </Card>
  );
}

function Steps({ verdict: { findings, collect }, wording }: Props) {
  return (
    <Card title="What to change" aside={findings.length > 1 && "gains do not add up"}>
      <ol class="steps">
        {collect && (
          <li>
            <b>Collect the counters that a verdict needs.</b>
            <pre>{collect}</pre>
          </li>
        )}
        {findings.map(({ rule, remedy, evidence, check, max_speedup }, i) => (
          <li key={rule}>
            <b>{remedy}</b>
            <p>{evidence}</p>
            <p class={max_speedup === null ? "muted" : "gain"}>{wording.gains[i]}</p>
            {check && <p class="muted">It worked if {check}.</p>}
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function VerdictCards({ entry: { kernel, wording } }: { entry: Entry }) {
  const { verdict } = kernel;
  if (!verdict || !wording) {
    return <p class="muted">A verdict needs counters, which ridge profile collects.</p>;
  }
  return (
    <div class="columns verdict">
      <Evidence verdict={verdict} wording={wording} />
      {(verdict.findings.length > 0 || verdict.collect) && (
        <Steps verdict={verdict} wording={wording} />
      )}
    </div>
  );
}
