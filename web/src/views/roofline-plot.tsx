import { useState } from "preact/hooks";
import type { Plot, PlotLevel, PlotPoint, PlotSeries, PlotWork } from "#ridge";
import { Facts } from "../components/facts";
import { useWidth } from "../components/use-width";
import { Axes, ceilingsWidth, type Project, Roofs } from "./roofline-roofs";

const MARGIN = { left: 66, top: 6, bottom: 46 };
const COLOURS = 10;
/** So many of the longest kernels are drawn one by one, and the others as one crowd. */
export const NAMED_SERIES = 20;
/** The pointer finds a point of the crowd from so many pixels away. */
const REACH = 8;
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

type Pixel = ReturnType<Project>;

/** Gives an arrow's path, or nothing if it would be too short. */
function arrowPath([x, y]: Pixel, [toX, toY]: Pixel): string {
  const distance = Math.hypot(toX - x, toY - y);
  const tip = distance - ARROW_GAP;
  if (tip < ARROW_GAP) return "";
  const [cos, sin] = [(toX - x) / distance, (toY - y) / distance];
  const at = (along: number, across = 0) =>
    `${x + along * cos - across * sin} ${y + along * sin + across * cos}`;
  return `M${at(4)}L${at(tip)}M${at(tip - 6, -3.5)}L${at(tip)}L${at(tip - 6, 3.5)}`;
}

const pointAt = (of: PlotWork | null, { name }: PlotLevel) =>
  of?.points.find(({ level }) => level === name);

function Arrows({
  all,
  levels,
  project,
}: Omit<PointsProps, "series" | "onHover"> & { all: PlotSeries[] }) {
  const paths = all.flatMap(({ baseline, work }) =>
    levels.map((level) => {
      const [from, to] = [pointAt(baseline, level), pointAt(work, level)];
      return from && to ? arrowPath(project(from.at), project(to.at)) : "";
    }),
  );
  const path = paths.join("");
  return path ? <path class="move" d={path} /> : null;
}

interface PointsProps {
  series: PlotSeries;
  levels: PlotLevel[];
  project: Project;
  onHover: (hover?: Hover) => void;
}

function Points({ series, levels, project, onHover }: PointsProps) {
  const { work, baseline } = series;
  const markers = (of: PlotWork) =>
    levels.map((level) => {
      const point = pointAt(of, level);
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
  const spots = levels.flatMap((level) => pointAt(work, level) ?? []).map((one) => project(one.at));
  return (
    <>
      <polyline points={spots.join(" ")} />
      {baseline && <g class="baseline">{markers(baseline)}</g>}
      <Arrows all={[series]} levels={levels} project={project} />
      <g class="current">{markers(work)}</g>
    </>
  );
}

interface CrowdProps extends Omit<PointsProps, "series"> {
  all: PlotSeries[];
  onSelect?: (id: string) => void;
}

/** Draws many kernels with one path for each level, since thousands of elements would be slow. */
function Crowd({ all, levels, project, onHover, onSelect }: CrowdProps) {
  const placed = (level: PlotLevel) =>
    all.flatMap((series) => {
      const point = pointAt(series.work, level);
      return point ? [{ series, work: series.work, point, pixel: project(point.at) }] : [];
    });
  const nearest = ({ offsetX, offsetY }: MouseEvent) => {
    const distance = ({ pixel: [x, y] }: { pixel: Pixel }) => Math.hypot(x - offsetX, y - offsetY);
    const near = levels.flatMap(placed).filter((one) => distance(one) <= REACH);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  };
  const select = (click: MouseEvent) => {
    const id = nearest(click)?.series.id;
    if (id !== undefined) onSelect?.(id);
  };
  // Only a marker's first command is absolute.
  const markers = (level: PlotLevel) =>
    placed(level).map(({ pixel }) => `M${pixel.join(" ")}m${level.marker.slice(1)}`);
  return (
    <g
      class="crowd"
      onPointerMove={(event) => onHover(nearest(event))}
      onPointerLeave={() => onHover()}
      onClick={select}
    >
      <Arrows {...{ all, levels, project }} />
      {levels.map((level) => (
        <Marker key={level.name} level={{ ...level, marker: markers(level).join("") }} />
      ))}
    </g>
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
  const isNamed = ({ id }: PlotSeries, i: number) => i < NAMED_SERIES || id === selected;
  const crowd = plot.series.filter((one, i) => !isNamed(one, i));
  const series = [...plot.series.entries()]
    .filter(([i, one]) => isNamed(one, i))
    .reverse()
    .sort(([, a], [, b]) => Number(a.id === selected) - Number(b.id === selected));
  return (
    <div class="plot" ref={ref}>
      {width > 0 && (
        <svg width={width} height={height} aria-label="Roofline plot">
          <Axes plot={plot} project={project} />
          <Roofs plot={plot} hidden={hidden} project={project} />
          <Crowd all={crowd} {...{ levels, project, onSelect }} onHover={setHover} />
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
