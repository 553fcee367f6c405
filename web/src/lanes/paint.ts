// Paints rows of events on a canvas. The work depends on the canvas's width, and hardly on the number
// of events: those too narrow to see share a column of pixels, which is as high as they fill it.

import type { EventLabel } from "#ridge";
import { firstAtLeast, type Period, type Slices } from "./events";

export const ROW_HEIGHT = 20;
const SLICE_HEIGHT = ROW_HEIGHT - 2;
/** An event of so many pixels is drawn by itself, and one of so many has its text. */
const LEAST_BLOCK = 3;
const LEAST_TEXT = 28;
/** So that a lone short event shows, a column has so many pixels, and pale ones up to so many. */
const LEAST_SOLID = 2;
const LEAST_COLUMN = 8;
/** Orange and grey are left to gaps and waits. */
const SERIES = [0, 2, 3, 4, 5, 6, 7, 8];

export interface Palette {
  text: string;
  /** Events that a filter leaves out have this. */
  dimmed: string;
  font: string;
  fillOf: (label: number) => string;
}

/** A canvas knows no style sheet, so this asks one of the page's elements for the theme's colours. */
export function paletteFor(labels: EventLabel[], within: HTMLElement): Palette {
  const known = new Map<string, string>();
  const resolve = (colour: string, category = "") => {
    let resolved = known.get(colour + category);
    if (resolved) return resolved;
    const probe = within.appendChild(document.createElement("span"));
    probe.dataset.kind = category;
    probe.style.color = colour;
    known.set(colour + category, (resolved = getComputedStyle(probe).color));
    probe.remove();
    return resolved;
  };
  const soft = (colour: string) => `color-mix(in srgb, ${colour} var(--fill), var(--surface))`;
  const fills: string[] = [];
  const fillOf = (i: number) => {
    const { category, key = i } = labels[i] ?? {};
    const own = `var(--series-${SERIES[key % SERIES.length] ?? 0})`;
    return resolve(soft(category ? "var(--tone)" : own), category);
  };
  return {
    text: resolve("var(--text)"),
    dimmed: resolve("var(--track)"),
    font: `11px ${getComputedStyle(within).fontFamily}`,
    fillOf: (i) => (fills[i] ??= fillOf(i)),
  };
}

export interface Scene {
  context: CanvasRenderingContext2D;
  width: number;
  view: Period;
  labels: EventLabel[];
  palette: Palette;
}

function paintText({ context, palette }: Scene, text: string, x: number, y: number, room: number) {
  context.save();
  context.beginPath();
  context.rect(x, y, room - 3, SLICE_HEIGHT);
  context.clip();
  context.fillStyle = palette.text;
  // No character is narrower than three pixels, and a name may have thousands.
  context.fillText(text.slice(0, room / 3), x + 4, y + 13);
  context.restore();
}

export function paintSlices(scene: Scene, slices: Slices, y: number, isDimmed: boolean) {
  const { context, width, view, palette } = scene;
  const { starts, ends, labels, sums } = slices;
  const perPixel = (view.end - view.start) / width;
  const xOf = (time = 0) => (time - view.start) / perPixel;
  const isBlock = (i: number) => (ends[i] ?? 0) - (starts[i] ?? 0) >= LEAST_BLOCK * perPixel;
  let fill = "";
  const fillFor = (i: number) => {
    const next = isDimmed ? palette.dimmed : palette.fillOf(labels[i] ?? 0);
    if (next !== fill) context.fillStyle = fill = next;
  };

  const paintBlock = (i: number) => {
    const left = Math.max(xOf(starts[i]), -1);
    const room = Math.min(xOf(ends[i]), width + 1) - left;
    fillFor(i);
    context.fillRect(left, y, room - 0.5, SLICE_HEIGHT);
    const text = scene.labels[labels[i] ?? 0]?.text ?? "";
    if (room >= LEAST_TEXT) paintText(scene, text, left, y, room);
  };

  /** Returns the first event that is not yet painted in full. */
  const paintColumn = (first: number, x: number) => {
    const [start, end] = [view.start + x * perPixel, view.start + (x + 1) * perPixel];
    let last = Math.max(firstAtLeast(starts, end, first) - 1, first);
    if (isBlock(last)) --last;
    const [before, after] = [sums[first] ?? 0, sums[last + 1] ?? 0];
    const beyond = Math.max((ends[last] ?? 0) - end, 0);
    const busy = after - before - Math.max(start - (starts[first] ?? 0), 0) - beyond;
    const height = Math.max((SLICE_HEIGHT * busy) / perPixel, LEAST_SOLID);
    // The event in the middle of the busy time gives the colour, so each shows as often as it runs.
    fillFor(Math.min(firstAtLeast(sums, (before + after) / 2, first + 1) - 1, last));
    context.fillRect(x, y + SLICE_HEIGHT - height, 1, height);
    if (height < LEAST_COLUMN) {
      context.globalAlpha = 0.4;
      context.fillRect(x, y + SLICE_HEIGHT - LEAST_COLUMN, 1, LEAST_COLUMN - height);
      context.globalAlpha = 1;
    }
    return beyond > 0 ? last : last + 1;
  };

  for (let i = firstAtLeast(ends, view.start), x = -1; i < starts.length;) {
    if ((starts[i] ?? 0) > view.end) break;
    if (isBlock(i)) {
      paintBlock(i++);
    } else {
      x = Math.max(Math.floor(xOf(starts[i])), x + 1);
      if (x >= width) break;
      i = paintColumn(i, x);
    }
  }
}

export function paintOutline(scene: Scene, { start, end }: Period, y: number, isDashed: boolean) {
  const { context, width, view, palette } = scene;
  const xOf = (time: number) =>
    Math.min(Math.max(((time - view.start) * width) / (view.end - view.start), -9), width + 9);
  context.strokeStyle = palette.text;
  context.lineWidth = isDashed ? 1 : 2;
  context.setLineDash(isDashed ? [3, 2] : []);
  context.strokeRect(xOf(start), y + 0.5, Math.max(xOf(end) - xOf(start), 2), SLICE_HEIGHT - 1);
}
