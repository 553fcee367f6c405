// Every view shows the numbers of `analyze --output-format json`, served or from a file.

import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { KernelReport, WorkloadReport } from "#json";
import {
  AFTER,
  analyzed,
  assertShows,
  BEFORE,
  card,
  choose,
  H100,
  mainPath,
  metric,
  openLive,
  openReport,
  recording,
  rowsOf,
  settled,
  SHARED,
  show,
  sure,
  WITH_SHARED,
  ZOO,
} from "./support";

async function checkOverview(page: Page, { kernels }: WorkloadReport) {
  const rows = await rowsOf(card(page, "Top Kernels"));
  assert.equal(rows.length, Math.min(kernels.length, 10));
  for (const [i, row] of rows.entries()) {
    const kernel = sure(kernels[i]);
    assertShows(row.Dispatches, kernel.dispatches);
    assertShows(row.Total, kernel.duration_ns?.total);
    assertShows(row.Median, kernel.duration_ns?.median);
    assertShows(row.Share, kernel.percent_of_time);
  }
  const { title, evidence, findings } = sure(kernels[0]?.verdict);
  const text = await page.locator(".verdict").innerText();
  for (const part of [title, evidence, ...findings.map(({ remedy }) => remedy)]) {
    assert(text.includes(part), part);
  }
}

async function checkDiagram(page: Page, kernel: KernelReport) {
  await show(page, "Architecture");
  const readings = await page
    .locator(".reading")
    .evaluateAll((all) => all.map((one) => [one.dataset.key, one.lastChild?.textContent]));
  assert(readings.length > 15);
  for (const [key, text] of readings) {
    const { value, missing } = metric(kernel, sure(key));
    if (value === null) assert.equal(text?.replace("!", ""), missing);
    else assertShows(text, value);
  }
}

async function checkRoofs(page: Page, kernel: KernelReport) {
  await show(page, "Roofline");
  const rows = await rowsOf(card(page, "Against the Roofs").locator("table").first());
  for (const { level, bandwidth, percent_of_roof } of sure(kernel.roofline).traffic) {
    const row = sure(rows.find((one) => one["Level or work"]?.startsWith(level)));
    assertShows(row["Of roof"], percent_of_roof);
    assertShows(row.Achieved, bandwidth);
  }
}

async function checkTables(page: Page, kernel: KernelReport) {
  await show(page, "Metrics");
  // Every id has a dot, so this finds all rows.
  await page.getByLabel("Search metrics").fill(".");
  await settled(page);
  const tables = await page.locator("main table").all();
  const rows = (await Promise.all(tables.map(rowsOf))).flat();
  assert.equal(rows.length, kernel.metrics.length);
  for (const [i, { id, value, missing, unit, percent_of_peak }] of kernel.metrics.entries()) {
    const row = sure(rows[i]);
    assert.deepEqual([row.Id, row.Unit], [id, unit]);
    if (value === null) assert.equal(row.Value?.replace("!", ""), missing);
    else assertShows(row.Value, value);
    if (percent_of_peak !== null) assertShows(row["% of peak"], percent_of_peak);
  }
}

async function checkSystem(page: Page, { system }: WorkloadReport) {
  await show(page, "System");
  const rows = await rowsOf(card(page, "System Info"));
  assert(rows.length > 5);
  for (const row of rows) assert(row.Value?.startsWith(sure(system[sure(row["In sysinfo.csv"])])));
}

async function checkAllViews(page: Page, path: string) {
  const workload = analyzed(path);
  const kernel = sure(workload.kernels[0]);
  await checkOverview(page, workload);
  await checkDiagram(page, kernel);
  await checkRoofs(page, kernel);
  await checkTables(page, kernel);
  await checkSystem(page, workload);
}

mainPath("an MI300X, served", async (t) => checkAllViews(await openLive(t, "-p", BEFORE), BEFORE));

test("an H100, served", async (t) => checkAllViews(await openLive(t, "-p", H100), H100));

mainPath("an H100, from a file", async (t) => checkAllViews(await openReport(t, "-p", H100), H100));

test("a recorded MI200, from a file", WITH_SHARED, async (t) => {
  const path = join(SHARED, "recordings/workloads/mixbench-mi200-v1");
  await checkAllViews(await openReport(t, "-p", path), path);
});

test("the busiest part glows, and opens its metrics", async (t) => {
  const page = await openLive(t, "-p", BEFORE);
  await show(page, "Architecture");
  assert.deepEqual(await page.locator(".part[data-heat] h3").allTextContents(), ["LDS"]);
  await page.locator(".part[data-heat=saturated]").click();
  const table = card(page, "LDS Speed-of-Light");
  await table.getByText("Bank Conflict Rate").click({ position: { x: 5, y: 5 } });
  await table.locator("details table").waitFor();
  assert.match(await table.locator("details[open]").innerText(), /lds\.conflict_share =/);
  const inputs = await rowsOf(table.locator("details table"));
  const counter = "SQ_LDS_BANK_CONFLICT";
  const { value } = metric(sure(analyzed(BEFORE, "-b", counter).kernels[0]), counter);
  assertShows(inputs.find(({ Input }) => Input === counter)?.["Mean per dispatch"], value);
});

test("the heat map has every channel", async (t) => {
  const page = await openLive(t, "-p", BEFORE, "-k", "gather");
  await show(page, "Channels");
  await page.getByRole("button", { name: "L2-Fabric Read" }).click();
  const texts = await card(page, "L2-Fabric Read").locator(".cells span").allTextContents();
  const { metrics } = sure(analyzed(BEFORE, "-k", "gather", "-b", "18").kernels[0]);
  const channels = metrics.filter(({ key }) => key === "channel.fabric_reads");
  assert.equal(texts.length, 128);
  for (const [i, text] of texts.entries()) assertShows(text, channels[i]?.value);
});

test("no view is wider than a phone", async (t) => {
  const page = await openLive(t, "-p", H100, "-p", BEFORE);
  await page.setViewportSize({ width: 390, height: 800 });
  for (const view of await page.locator(".top nav a").allTextContents()) {
    await show(page, view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, view);
  }
});

test("the heat map says how many channels it has, and if they are even", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("workloads/copy-strided-mi300x"));
  await show(page, "Channels");
  assert.match(
    await page.locator("main").innerText(),
    /Only 16 of the 128 L2 channels.*spread evenly: .* 1\.02 times/s,
  );
});

test(
  "the diagram has the verdict's figures, and a part opens all of its own",
  WITH_SHARED,
  async (t) => {
    const page = await openLive(t, "-p", recording("workloads/gemm-fp8-mi325x"), "-k", "custom");
    assert.match(await page.locator(".verdict").innerText(), /84% of that is conflicts/);
    await show(page, "Architecture");
    assert.match(await page.locator(".part[aria-label=LDS]").innerText(), /Conflicts\s+84\.0%/);
    const dispatch = page.locator(".part[aria-label=Dispatch]");
    assert.match(await dispatch.innerText(), /Registers\s+136/);
    await dispatch.click();
    await page.getByLabel("Search metrics").waitFor();
    await settled(page);
    const rows = (await Promise.all((await page.locator("main table").all()).map(rowsOf))).flat();
    assert.equal(
      rows.find(({ Metric }) => Metric?.startsWith("Registers Allocated"))?.Value,
      "136",
    );
  },
);

test("the system has repaired values, with names and units", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("workloads/gemm-fp8-mi325x"));
  await show(page, "System");
  const text = await card(page, "System Info").innerText();
  assert.match(text, /L2 channels\s+128\s.*Top memory clock\s+1500 MHz/s);
  assert.doesNotMatch(text, /hbm_bw/);
});

const cutTexts = (page: Page, selector: string) =>
  page
    .locator(selector)
    .evaluateAll((all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent),
    );

test("no metric's name is cut", async (t) => {
  const page = await openLive(t, "-p", BEFORE);
  await show(page, "Metrics");
  await page.getByLabel("Search metrics").fill(".");
  for (const width of [700, 900, 1400]) {
    await page.setViewportSize({ width, height: 900 });
    assert.deepEqual(await cutTexts(await settled(page), "td.phrase, summary, summary span"), []);
  }
});

test("no kernel's name is cut, and no two read the same", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("rocprofv3/training-trace-mi350x"));
  await page.setViewportSize({ width: 700, height: 900 });
  assert.deepEqual(await cutTexts(await settled(page), "td.name"), []);
  await choose(page, "Top", "500");
  const names = await page.getByLabel("Selected kernel").locator("option").allTextContents();
  assert(names.length > 50);
  assert.equal(new Set(names).size, names.length);
});

/** Runs in the page, and lists the labels whose contrast is below WCAG's 4.5. */
function faintLabels(labels: Element[]): string[] {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return ["no canvas"];
  const paint = (colour: string) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  };
  const luminance = () => {
    const [r = 0, g = 0, b = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paintGround = (element: Element) => {
    if (element.parentElement) paintGround(element.parentElement);
    paint(getComputedStyle(element).backgroundColor);
  };
  return labels.flatMap((label) => {
    paintGround(label);
    const ground = luminance();
    paint(getComputedStyle(label).color);
    const contrast = Math.max(ground / luminance(), luminance() / ground);
    return contrast < 4.5 ? [`${label.textContent}: ${contrast.toFixed(2)}`] : [];
  });
}

const TRACE = resolve("../examples/workloads/launches-each");

/** Between them, these workloads have every view. */
for (const [name, args] of [
  ["counters", ["-p", BEFORE, "-p", AFTER]],
  ["listings", ["-p", ZOO, "-k", "enough_waves_before"]],
  ["a trace", ["-p", TRACE]],
] as const) {
  test(`small labels stand out in both themes, and tables fit 700 px, with ${name}`, async (t) => {
    const page = await openLive(t, ...args);
    await page.setViewportSize({ width: 700, height: 900 });
    for (const view of await page.locator(".top nav a").allTextContents()) {
      await show(page, view);
      assert.deepEqual(await cutTexts(page, ".scroll"), [], view);
      for (const theme of ["dark", "light"]) {
        await page.keyboard.press("t");
        const labels = (await settled(page)).locator(
          "small, th, .aside, .muted, .chip, .jump, [data-tone]",
        );
        const faint = await labels.evaluateAll(faintLabels);
        assert.deepEqual(faint.slice(0, 9), [], `${view}, ${theme}`);
      }
    }
  });
}
