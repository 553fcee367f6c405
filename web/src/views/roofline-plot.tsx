import { useState } from "preact/hooks";
import type { Plot, PlotLevel, PlotPoint, PlotSeries, PlotWork } from "#ridge";
import { Facts } from "../components/facts";
import { useWidth } from "../components/use-width";
import { Axes, ceilingsWidth, type Project, Roofs } from "./roofline-roofs";

const MARGIN = { left: 66, top: 6, bottom: 46 };
const COLOURS = 10;
/** An arrow's tip stops this far from its point, and a shorter arrow is not drawn. */
const ARROW_GAP = 9;

/** The longest kernels have colours, which no filter changes. */
export function colourOf(id: string): string {
  const index = parseInt(id);
  return index < COLOURS ? `var(--series-${index})` : "var(--faint)";
}

export function Marker({ level }: { level: PlotLevel }) {
  return <path class={level.is_hollow ? "marker hollow" : "marker"} d={level.marker} />;
}

interface Hover {
  series: PlotSeries;
  work: PlotWork;
  point: PlotPoint;
}

function Tooltip({ series, work, point, project }: Hover & { project: Project }) {
  const [left, top] = project(point.at);
  const facts: [string, string][] = [
    [work.type, work.rate],
    [`At ${point.level}`, point.intensity],
    ["Of the roof here", point.share || "unknown"],
  ];
  // Sliding with the point keeps it inside the plot.
  const translate = `${-100 * point.at.x}% ${point.at.y > 0.3 ? "16px" : "calc(-100% - 16px)"}`;
  return (
    <div role="tooltip" style={{ left, top, translate }}>
      <code>{series.label}</code>
      {work === series.baseline && <small>in the baseline</small>}
      <Facts facts={facts} />
    </div>
  );
}

function Arrow({ from: [x, y], to: [toX, toY] }: Record<"from" | "to", [number, number]>) {
  const length = Math.hypot(toX - x, toY - y) - ARROW_GAP;
  if (length < ARROW_GAP) return null;
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return (
    <path
      class="move"
      transform={`translate(${x} ${y}) rotate(${degrees})`}
      d={`M4 0H${length}m-6 -3.5l6 3.5-6 3.5`}
    />
  );
}

interface PointsProps {
  series: PlotSeries;
  levels: PlotLevel[];
  project: Project;
  onHover: (hover?: Hover) => void;
}

function Points({ series, levels, project, onHover }: PointsProps) {
  const { work, baseline } = series;
  const at = (of: PlotWork | null, { name }: PlotLevel) =>
    of?.points.find(({ level }) => level === name);
  const markers = (of: PlotWork) =>
    levels.map((level) => {
      const point = at(of, level);
      return (
        point && (
          <g
            key={level.name}
            data-level={level.name}
            transform={`translate(${project(point.at).join(" ")})`}
            onPointerEnter={() => onHover({ series, work: of, point })}
            onPointerLeave={() => onHover()}
          >
            <Marker level={level} />
          </g>
        )
      );
    });
  const arrows = levels.map((level) => {
    const [from, to] = [at(baseline, level), at(work, level)];
    return from && to && <Arrow key={level.name} from={project(from.at)} to={project(to.at)} />;
  });
  const spots = levels.flatMap((level) => at(work, level) ?? []).map((one) => project(one.at));
  return (
    <>
      <polyline points={spots.join(" ")} />
      {baseline && <g class="baseline">{markers(baseline)}</g>}
      {arrows}
      <g class="current">{markers(work)}</g>
    </>
  );
}

interface Props {
  plot: Plot;
  hidden: string[];
  selected?: string;
  onSelect?: (id: string) => void;
}

export function RooflinePlot({ plot, hidden, selected, onSelect }: Props) {
  const [ref, width] = useWidth();
  const [hover, setHover] = useState<Hover>();
  const height = Math.min(540, Math.max(440, 0.58 * width));
  const labels = ceilingsWidth(plot);
  const project: Project = ({ x, y }) => [
    MARGIN.left + x * (width - MARGIN.left - labels),
    MARGIN.top + (1 - y) * (height - MARGIN.top - MARGIN.bottom),
  ];
  const levels = plot.levels.filter(({ name }) => !hidden.includes(name));
  // What is drawn last lies on top: the longest kernels, and above them the selected one.
  const series = [...plot.series.entries()]
    .reverse()
    .sort(([, a], [, b]) => Number(a.id === selected) - Number(b.id === selected));
  return (
    <div class="plot" ref={ref}>
      {width > 0 && (
        <svg width={width} height={height} aria-label="Roofline plot">
          <Axes plot={plot} project={project} />
          <Roofs plot={plot} hidden={hidden} project={project} />
          {series.map(([key, one]) => (
            <g
              key={key}
              class="series"
              aria-label={one.label}
              aria-current={one.id === selected}
              style={{ color: colourOf(one.id) }}
              onClick={() => onSelect?.(one.id)}
            >
              <Points series={one} levels={levels} project={project} onHover={setHover} />
            </g>
          ))}
        </svg>
      )}
      {hover && plot.series.includes(hover.series) && <Tooltip {...hover} project={project} />}
    </div>
  );
}
