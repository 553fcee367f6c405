import type { Plot, RoofLine, Spot } from "../data/answers";

/** Turns a spot of the plot into pixels. */
export type Project = (spot: Spot) => [number, number];

/** Fonts are the viewer's, so the size of text can only be guessed, on the large side. */
const CHARACTER_WIDTH = 6.6;
const LINE_HEIGHT = 15;

export function Axes({ plot, project }: { plot: Plot; project: Project }) {
  const [left, bottom] = project([0, 0]);
  const [right, top] = project([1, 1]);
  const per = (unit: string) => plot.operations.map((one) => `${one}/${unit}`).join(" or ");
  return (
    <g class="axes">
      {plot.x_ticks.map(({ at, text }) => (
        <g key={text} transform={`translate(${project([at, 0])[0]})`}>
          <line y1={top} y2={bottom} />
          <text y={bottom + 17}>{text}</text>
        </g>
      ))}
      {plot.y_ticks.map(({ at, text }) => (
        <g key={text} transform={`translate(0 ${project([0, at])[1]})`}>
          <line x1={left} x2={right} />
          <text x={left - 8} y={4} class="end">
            {text}
          </text>
        </g>
      ))}
      <path d={`M${left} ${top}V${bottom}H${right}`} />
      <text x={(left + right) / 2} y={bottom + 38}>
        Arithmetic intensity ({per("byte")})
      </text>
      <text transform={`translate(11 ${(top + bottom) / 2}) rotate(-90)`}>Rate ({per("s")})</text>
    </g>
  );
}

/** Parallel lines. Labels start at the plot's edge, and give way to a close neighbour's. */
function Lines({ lines, project, flat }: { lines: RoofLine[]; project: Project; flat?: boolean }) {
  let last = { across: Infinity, end: 0 };
  return lines.map((line) => {
    const [x, y] = project(flat ? line.to : line.from);
    const [toX, toY] = project(flat ? line.from : line.to);
    const angle = flat ? 0 : Math.atan2(toY - y, toX - x);
    const label = `${line.names.join(", ")} ${line.rate}`;
    const along = flat ? 0 : x * Math.cos(angle) + y * Math.sin(angle);
    const across = y * Math.cos(angle) - x * Math.sin(angle);
    const isClose = Math.abs(across - last.across) < LINE_HEIGHT;
    const offset = Math.max(flat ? 4 : 18, isClose ? last.end - along : 0);
    last = { across, end: along + offset + label.length * CHARACTER_WIDTH };
    return (
      <g key={label} class={line.measured ? "roof" : "roof sheet"}>
        <line x1={x} y1={y} x2={toX} y2={toY} />
        <text
          class={flat ? "end" : "start"}
          transform={`translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`}
          x={flat ? -offset : offset}
          y={-5}
        >
          {label}
        </text>
      </g>
    );
  });
}

/** Where a slope reaches a height. */
function meeting({ from, to }: RoofLine, y: number): Spot {
  return [Math.max(0, from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1])), y];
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
    fastest ? { ...line, from: meeting(fastest, line.from[1]) } : line,
  );
  const under = ({ from, to }: RoofLine): Spot[] => [[from[0], 0], from, to, [1, to[1]], [1, 0]];
  return (
    <>
      {slopes.map((line) => (
        <polygon key={line.rate} class="reach" points={under(line).map(project).join(" ")} />
      ))}
      <Lines lines={slopes} project={project} />
      <Lines lines={ceilings} project={project} flat />
    </>
  );
}
