// Usage: npm run bench -- WORKLOAD
// Times the first view and filter changes, from the user's act to the frame that shows the result.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const CHANGES = [
  ["overview", "dispatch=1000-60000"],
  ["overview", "kernel=step"],
  ["overview", "top=100"],
  ["overview", "top=500"],
  ["roofline", "dispatch=>2000"],
  ["architecture", "entry=1"],
  ["architecture", "dispatch=>3000"],
  ["metrics", "norm=per_wave"],
  ["channels", "norm=per_cycle"],
] as const;

/** Runs in the page. */
async function show(fragment: string) {
  const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  location.hash = fragment;
  await changed;
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector("main") || document.querySelector("[aria-busy=true]"));
  await new Promise((resolve) => setTimeout(resolve));
}

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
const devTools = await page.context().newCDPSession(page);
await devTools.send("Performance.enable", { timeDomain: "threadTicks" });

const command = ["analyze", "-q", "--random-port", "-p", ...process.argv.slice(2)];
const server = spawn("../build/bin/ridge", command, { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
server.on("exit", (status) => {
  if (status) process.exit(status);
});

/** Milliseconds so far: on the clock, in all of Ridge's threads, and in the page's main one. */
async function clocks(): Promise<number[]> {
  const now = performance.now();
  const [user, system] = readFileSync(`/proc/${String(server.pid)}/stat`, "utf8")
    .split(" ")
    .slice(13);
  const { metrics } = await devTools.send("Performance.getMetrics");
  const inPage = metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN;
  return [now, 10 * (Number(user) + Number(system)), 1000 * inPage];
}

async function report(title: string, act: () => Promise<unknown>) {
  const before = await clocks();
  await act();
  const spent = (await clocks()).map((time, i) => Math.round(time - (before[i] ?? 0)));
  console.log(`| ${title} | ${spent.join(" | ")} |`);
}

console.log("| Step | ms | Ridge's CPU ms | Page's CPU ms |\n|---|---|---|---|");
const printed = once(server.stdout, "data");
await report("first view", async () => {
  await page.goto(String((await printed)[0]).trim());
  await page.evaluate(show, "view=overview");
});
for (const [view, change] of CHANGES) {
  await page.evaluate(show, `view=${view}&`);
  await report(`${view}, ${change}`, () => page.evaluate(show, `view=${view}&${change}`));
}
server.kill();
await browser.close();
