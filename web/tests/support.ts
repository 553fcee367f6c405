// Runs the real program, and opens its pages in a headless Chromium or Firefox.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import playwright, { type Browser, type Locator, type Page } from "playwright-core";
import type { Comparison, KernelReport, MetricReport, Report, WorkloadReport } from "#json";
import { frameHtml } from "../../integrations/vscode/src/frame";

const RIDGE = process.env.RIDGE_BINARY ?? resolve("../build/bin/ridge");
export const BEFORE = resolve("../examples/workloads/synthetic-before");
export const AFTER = resolve("../examples/workloads/synthetic-after");
export const ZOO = resolve("../tests/recordings/zoo/listed");
export const H100 = resolve("../examples/workloads/vcopy");
export const SHARED = resolve("../../shared");
export const recording = (path: string) => join(SHARED, "recordings", path);
export const WITH_SHARED = { skip: !existsSync(SHARED) && "../shared is absent" };

export const scratch = mkdtempSync(join(tmpdir(), "ridge-web-"));
const browsers: Browser[] = [];
const inFirefox = new WeakSet<TestContext>();

/** Starting a renderer takes longer than most tests, so they share one tab in each browser. */
function sharedTab(type: playwright.BrowserType, executablePath: string) {
  const start = async () => {
    const browser = await type.launch({ executablePath });
    browsers.push(browser);
    const tab = await browser.newPage();
    tab.setDefaultTimeout(20_000);
    return tab;
  };
  let tab: Promise<Page> | undefined;
  return () => (tab ??= start());
}

const chromiumTab = sharedTab(playwright.chromium, "/usr/bin/chromium");
// Only this driver, which speaks WebDriver BiDi, works with a Firefox that Playwright did not build.
const firefoxTab = sharedTab(playwright._bidiFirefox, "/usr/bin/firefox-esr");

after(async () => {
  for (const browser of browsers) await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Adds a test that runs in both browsers. All others run in Chromium. */
export function mainPath(name: string, run: (t: TestContext) => Promise<void>) {
  test(name, run);
  test(`${name}, in Firefox`, (t) => {
    inFirefox.add(t);
    return run(t);
  });
}

export const ridge = (...args: string[]) =>
  execFileSync(RIDGE, args, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

export const analyzed = (path: string, ...args: string[]): WorkloadReport =>
  sure(
    (JSON.parse(ridge("analyze", "-p", path, ...args, "--output-format", "json")) as Report)
      .workloads[0],
  );

export const compared = (...args: string[]) =>
  JSON.parse(ridge("compare", ...args, "--output-format", "json")) as Comparison;

export function sure<T>(value: T | null | undefined): T {
  assert(value != null);
  return value;
}

export const metric = ({ metrics }: KernelReport, key: string): MetricReport =>
  sure(metrics.find((one) => one.key === key));

/** The test fails if the page logs an error, or asks for anything that is not its own. */
async function visit(t: TestContext, url: string, framed = url): Promise<Page> {
  const own = [url, framed].map((one) =>
    one.startsWith("file:") ? one : `${new URL(one).origin}/`,
  );
  const faults: string[] = [];
  const tab = await (inFirefox.has(t) ? firefoxTab() : chromiumTab());
  tab.removeAllListeners();
  tab.on("pageerror", (error) => faults.push(error.message));
  tab.on("console", (message) => faults.push(message.text()));
  tab.on("request", (request) => {
    if (!own.some((one) => request.url().startsWith(one)))
      faults.push(`a request for ${request.url()}`);
  });
  t.after(() => assert.deepEqual(faults, []));
  await tab.setViewportSize({ width: 1360, height: 900 });
  await tab.goto(url);
  return tab;
}

async function open(t: TestContext, url: string): Promise<Page> {
  const tab = await visit(t, url);
  await tab.locator("main").waitFor();
  return settled(tab);
}

async function serve(t: TestContext, args: string[]): Promise<string> {
  const server = spawn(RIDGE, ["analyze", "-q", "--random-port", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  // Hooks run in the order in which they were added, and the page's must see the server alive.
  t.after(() => void setImmediate(() => server.kill()));
  for await (const url of createInterface(server.stdout)) return url;
  throw new Error("the server printed no URL");
}

export const openLive = async (t: TestContext, ...args: string[]) => open(t, await serve(t, args));

/** Opens the VS Code extension's frame. The body gets what the frame sends to the editor. */
export async function openFramed(t: TestContext, ...args: string[]): Promise<Page> {
  const url = await serve(t, args);
  const nonce = randomUUID();
  const editor = "({ postMessage: (sent) => (document.body.dataset.sent = JSON.stringify(sent)) })";
  const standIn = `<script nonce="${nonce}">const acquireVsCodeApi = () => ${editor};</script>`;
  const file = join(scratch, "frame.html");
  writeFileSync(file, frameHtml(new URL(url), nonce).replace("</head>", `${standIn}</head>`));
  return visit(t, pathToFileURL(file).href, url);
}

/** Gives the last message that the frame sent to the editor. */
export const sentToEditor = async (page: Page): Promise<unknown> =>
  JSON.parse(sure(await page.locator("body[data-sent]").getAttribute("data-sent")));

export const openFile = (t: TestContext, name: string) =>
  open(t, pathToFileURL(join(scratch, name)).href);

export function openReport(t: TestContext, ...args: string[]): Promise<Page> {
  ridge("analyze", ...args, "--output-format", "html", "-o", "report.html");
  return openFile(t, "report.html");
}

/** Waits until all that the page asked for is drawn. */
export async function settled(page: Page): Promise<Page> {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  return page;
}

export async function show(page: Page, view: string) {
  const link = page.locator(".top nav a", { hasText: view });
  await link.dispatchEvent("click");
  await link.and(page.locator("[aria-current=true]")).waitFor();
  await settled(page);
}

export async function choose(page: Page, label: string, value: string) {
  await page.getByLabel(label, { exact: true }).selectOption(value);
  await settled(page);
}

export async function type(page: Page, label: string, text: string) {
  const input = page.locator(".filters").getByLabel(label);
  await input.fill(text);
  await input.press("Enter");
  await settled(page);
}

export async function exported(page: Page): Promise<unknown> {
  const download = page.waitForEvent("download");
  await page.getByText("Export JSON").click();
  return JSON.parse(readFileSync(await (await download).path(), "utf8"));
}

export const card = (within: Page | Locator, title: string) =>
  within.locator(`section[aria-label="${title}"]`);

/** The texts of a table's cells, by the titles of their columns. */
export const rowsOf = (holder: Locator) =>
  holder.evaluate((element) => {
    const titles = [...element.querySelectorAll("th")].map((cell) => cell.textContent);
    return [...element.querySelectorAll("tbody tr")].map((row) =>
      Object.fromEntries([...row.children].map((cell, i) => [titles[i] ?? "", cell.textContent])),
    );
  });

export const column = async (holder: Locator, title: string) =>
  (await rowsOf(holder)).map((row) => row[title]);

/** In the JSON's scale: nanoseconds, and thousands of millions a second. */
const SCALES: [RegExp, number][] = [
  [/^(us|k$|k |T\w+\/s)/, 1e3],
  [/^(ms|M$|M |P\w+\/s)/, 1e6],
  [/^(s$|G$|G )/, 1e9],
];

/** The text must be the number, rounded to the digits that it shows. */
export function assertShows(text: string | null | undefined, expected: number | null | undefined) {
  const [, digits = "", unit = ""] = /^([-+]?[\d,.]+)\s?(.*)/.exec(sure(text)) ?? [];
  const scale = SCALES.find(([pattern]) => pattern.test(unit))?.[1] ?? 1;
  const lastPlace = 10 ** -(digits.split(".")[1]?.length ?? 0);
  const error = Math.abs(parseFloat(digits.replaceAll(",", "")) - sure(expected) / scale);
  assert(error <= 0.5001 * lastPlace, `'${sure(text)}' is not ${sure(expected)}`);
}
