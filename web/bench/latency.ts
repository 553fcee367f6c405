// Usage: npm run bench [-- FOLDER]
// Times the first view, filters, a comparison and the timeline's zoom on synthetic workloads, from
// the user's act to the frame that shows the result. FOLDER keeps the workloads for the next run.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const RIDGE = process.env.RIDGE_BINARY ?? resolve("../build/bin/ridge");
const DISPATCHES = 100_000;
const KERNELS = 500;
/** Each is a kernel and the call that launched it. */
const LAUNCHES = 500_000;

const CHANGES = [
  ["overview", "dispatch=1000-60000"],
  ["overview", "kernel=step"],
  ["overview", "top=100"],
  ["overview", "top=500"],
  ["roofline", "dispatch=>2000"],
  ["roofline", "top=500&dispatch=>2500"],
  ["architecture", "entry=1"],
  ["architecture", "dispatch=>3000"],
  ["metrics", "norm=per_wave"],
  ["channels", "norm=per_cycle"],
] as const;
const COMPARISONS = [
  ["compare", "kernel=step"],
  ["compare", "top=500"],
  ["compare", "dispatch=>4000"],
  ["compare", "norm=per_wave"],
  ["roofline", "dispatch=>5000"],
] as const;

const kept = process.argv[2];
const folder = kept ?? mkdtempSync(join(tmpdir(), "ridge-bench-"));
process.on("exit", () => kept ?? rmSync(folder, { recursive: true }));

function generated(name: string, layout: string, dispatches: number, seed = 1): string {
  const path = join(folder, name);
  const options = Object.entries({ layout, dispatches, kernels: KERNELS, seed });
  const flags = options.map(([option, value]) => `--${option}=${value}`);
  if (!existsSync(path)) execFileSync(join(dirname(RIDGE), "generate_workload"), [path, ...flags]);
  return path;
}

/** Runs in the page. */
async function show(fragment: string) {
  const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  location.hash = fragment;
  await changed;
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector("main") || document.querySelector("[aria-busy=true]"));
  await new Promise((resolve) => setTimeout(resolve));
}

/** Runs in the page, and gives the milliseconds from each turn of the wheel to its frame. */
async function turnWheel(turns: WheelEventInit[]): Promise<number[]> {
  const times = [];
  for (const turn of turns) {
    const inView = () =>
      [...document.querySelectorAll<HTMLElement>(".axis small")]
        .map((tick) => tick.textContent + tick.style.left)
        .join();
    const [before, start] = [inView(), performance.now()];
    const wheel = new WheelEvent("wheel", { ...turn, clientX: 700, bubbles: true });
    document.querySelector("canvas")?.dispatchEvent(wheel);
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    times.push(performance.now() - start);
    if (inView() === before) throw new Error("the wheel changed nothing");
  }
  return times;
}

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
const devTools = await page.context().newCDPSession(page);
await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
let serverId: number | undefined;

/** Milliseconds so far: on the clock, in all of Ridge's threads, and in the page's main one. */
async function clocks(): Promise<number[]> {
  const now = performance.now();
  const status = serverId === undefined ? "" : readFileSync(`/proc/${serverId}/stat`, "utf8");
  const [user = 0, system = 0] = status.split(" ").slice(13).map(Number);
  const { metrics } = await devTools.send("Performance.getMetrics");
  const inPage = metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN;
  return [now, 10 * (user + system), 1000 * inPage];
}

async function report(title: string, act: () => Promise<unknown>) {
  const before = await clocks();
  await act();
  const spent = (await clocks()).map((time, i) => Math.round(time - (before[i] ?? 0)));
  // A new page may have a new thread, whose time starts again.
  console.log(`| ${title} | ${spent.map((time) => (time < 0 ? "" : time)).join(" | ")} |`);
}

async function withServer(title: string, paths: string[], run: () => Promise<void>) {
  const command = ["analyze", "-q", "--random-port", ...paths.flatMap((path) => ["-p", path])];
  const server = spawn(RIDGE, command, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  server.on("exit", (status) => status && process.exit(status));
  serverId = server.pid;
  const printed = once(server.stdout, "data");
  await report(`${title}, first view`, async () => {
    await page.goto(String((await printed)[0]).trim());
    await page.evaluate(show, "view=overview");
  });
  await run();
  server.kill();
  serverId = undefined;
}

/** Zooms from the whole trace down to single launches and back, and pans at each step. */
async function timeLanes(title: string) {
  await report(`${title}, timeline`, () => page.evaluate(show, "view=timeline"));
  await page.locator(".lanes").scrollIntoViewIfNeeded();
  await page.locator("canvas:not([width='0'])").first().waitFor();
  const steps = (deltaY: number, count: number) =>
    Array.from({ length: count }, () => [{ ctrlKey: true, deltaY }, { deltaX: deltaY / 4 }]).flat();
  const times = await page.evaluate(turnWheel, [...steps(-200, 18), ...steps(200, 17)]);
  times.sort((a, b) => a - b);
  const text = (time = NaN) => Math.round(time);
  console.log(`| ${title}, zoom or pan, median | ${text(times[times.length >> 1])} | | |`);
  console.log(`| ${title}, zoom or pan, slowest of ${times.length} | ${text(times.at(-1))} | | |`);
}

const before = generated("before", "wide", DISPATCHES);
const after = generated("after", "wide", DISPATCHES, 2);
const trace = generated("trace", "trace-csv", LAUNCHES);

console.log("| Step | ms | Ridge's CPU ms | Page's CPU ms |\n|---|---|---|---|");
await withServer("one workload", [before], async () => {
  for (const [view, change] of CHANGES) {
    await page.evaluate(show, `view=${view}&`);
    await report(`${view}, ${change}`, () => page.evaluate(show, `view=${view}&${change}`));
  }
});
await withServer("two workloads", [before, after], async () => {
  await report("compare", () => page.evaluate(show, "view=compare"));
  for (const [view, change] of COMPARISONS) {
    await page.evaluate(show, `view=${view}&`);
    await report(`${view}, ${change}`, () => page.evaluate(show, `view=${view}&${change}`));
  }
});
await withServer("served trace", [trace], () => timeLanes("served trace"));

const file = join(folder, "trace.html");
execFileSync(RIDGE, ["analyze", "-q", "-p", trace, "--output-format", "html", "-o", file]);
await page.goto(pathToFileURL(file).href);
await timeLanes(`trace in a file of ${(statSync(file).size / 1e6).toFixed(1)} MB`);
await browser.close();
