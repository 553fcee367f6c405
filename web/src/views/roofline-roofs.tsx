import type { ComponentChildren } from "preact";
import type { Plot, PlotLine, Spot } from "#ridge";

/** Turns a spot of the plot into pixels. */
export type Project = (spot: Spot) => [number, number];

/** Fonts are the viewer's, so the size of text can only be guessed, on the large side. */
const CHARACTER_WIDTH = 6.6;
const LINE_HEIGHT = 14;
const LABEL_GAP = 6;

export function Axes({ plot, project }: { plot: Plot; project: Project }) {
  const [left, bottom] = project({ x: 0, y: 0 });
  const [right, top] = project({ x: 1, y: 1 });
  return (
    <g class="axes">
      {plot.x_ticks.map(({ at, text }) => (
        <g key={text} transform={`translate(${project({ x: at, y: 0 })[0]})`}>
          <line y1={top} y2={bottom} />
          <text y={bottom + 17}>{text}</text>
        </g>
      ))}
      {plot.y_ticks.map(({ at, text }) => (
        <g key={text} transform={`translate(0 ${project({ x: 0, y: at })[1]})`}>
          <line x1={left} x2={right} />
          <text x={left - 8} y={4} class="end">
            {text}
          </text>
        </g>
      ))}
      <path d={`M${left} ${top}V${bottom}H${right}`} />
      <text x={(left + right) / 2} y={bottom + 38}>
        Arithmetic intensity ({plot.x_unit})
      </text>
      <text transform={`translate(11 ${(top + bottom) / 2}) rotate(-90)`}>
        Rate ({plot.y_unit})
      </text>
    </g>
  );
}

const namesOf = ({ names }: PlotLine) => names.join(", ");
const labelOf = (line: PlotLine) => `${namesOf(line)} ${line.rate}`;

interface LineProps {
  line: PlotLine;
  project: Project;
  children?: ComponentChildren;
}

function Line({ line, project, children }: LineProps) {
  return (
    <g class={line.is_measured ? "roof" : "roof sheet"}>
      <polyline points={[line.from, line.to].map(project).join(" ")} />
      {children}
    </g>
  );
}

/** Lays a label on each slope near its foot, or after those of close neighbours. */
function slopeLabels(lines: PlotLine[], project: Project, textOf: (line: PlotLine) => string) {
  const taken: { across: number; end: number }[] = [];
  return lines.map((line) => {
    const [[x, y], [toX, toY]] = [project(line.from), project(line.to)];
    const angle = Math.atan2(toY - y, toX - x);
    const along = x * Math.cos(angle) + y * Math.sin(angle);
    const across = y * Math.cos(angle) - x * Math.sin(angle);
    const close = taken.filter((other) => Math.abs(other.across - across) < LINE_HEIGHT);
    const offset = Math.max(LINE_HEIGHT, ...close.map(({ end }) => end - along + LABEL_GAP));
    const text = textOf(line);
    const end = offset + text.length * CHARACTER_WIDTH;
    taken.push({ across, end: along + end });
    const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
    return { line, text, transform, offset, fits: end <= Math.hypot(toX - x, toY - y) };
  });
}

/** A label interrupts its own line, since above it there may be another's. */
function Slopes({ lines, project }: { lines: PlotLine[]; project: Project }) {
  const whole = slopeLabels(lines, project, labelOf);
  const labels = whole.every(({ fits }) => fits) ? whole : slopeLabels(lines, project, namesOf);
  return (
    <>
      {lines.map((line) => (
        <Line key={labelOf(line)} line={line} project={project} />
      ))}
      {labels.map(({ line, text, transform, offset }) => (
        <g key={labelOf(line)} class="roof slope-label" transform={transform}>
          <title>{labelOf(line)}</title>
          <text class="start" x={offset} y={4}>
            {text}
          </text>
        </g>
      ))}
    </>
  );
}

/** The labels stand to the right of the plot, pushed down where they would overlap. */
function Ceilings({ lines, project }: { lines: PlotLine[]; project: Project }) {
  let free = 0;
  return [...lines].reverse().map((line) => {
    const [x, y] = project(line.to);
    const top = Math.max(y - LINE_HEIGHT / 2, free);
    free = top + (line.names.length + 1.2) * LINE_HEIGHT;
    return (
      <Line key={labelOf(line)} line={line} project={project}>
        <path class="leader" d={`M${x} ${y}L${x + 8} ${top + LINE_HEIGHT / 2}`} />
        <text class="start" y={top - 3}>
          {[...line.names, line.rate].map((text) => (
            <tspan key={text} x={x + 11} dy={LINE_HEIGHT}>
              {text}
            </tspan>
          ))}
        </text>
      </Line>
    );
  });
}

/** The room that the labels of the ceilings need. */
export const ceilingsWidth = ({ ceilings }: Plot) =>
  14 +
  CHARACTER_WIDTH *
    Math.max(
      1,
      ...ceilings.flatMap(({ names, rate }) => [...names, rate].map(({ length }) => length)),
    );

/** Where a slope reaches a height. */
function meeting({ from, to }: PlotLine, y: number): Spot {
  return { x: Math.max(0, from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)), y };
}

interface Props {
  plot: Plot;
  hidden: string[];
  project: Project;
}

export function Roofs({ plot, hidden, project }: Props) {
  const slopes = plot.slopes
    .map((line) => ({ ...line, names: line.names.filter((name) => !hidden.includes(name)) }))
    .filter(({ names }) => names.length > 0);
  const fastest = slopes.at(-1);
  const ceilings = plot.ceilings.map((line) =>
    fastest ? { ...line, from: meeting(fastest, line.from.y) } : line,
  );
  const under = ({ from, to }: PlotLine): Spot[] => [
    { x: from.x, y: 0 },
    from,
    to,
    { x: 1, y: to.y },
    { x: 1, y: 0 },
  ];
  return (
    <>
      {slopes.map((line) => (
        <polygon key={line.rate} class="reach" points={under(line).map(project).join(" ")} />
      ))}
      <Slopes lines={slopes} project={project} />
      <Ceilings lines={ceilings} project={project} />
    </>
  );
}
