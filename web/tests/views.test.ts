// Every view shows the numbers of `analyze --output-format json`, served or from a file.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { KernelReport, WorkloadReport } from "#json";
import {
  analyzed,
  assertShows,
  BEFORE,
  card,
  H100,
  metric,
  openLive,
  openReport,
  rowsOf,
  settled,
  SHARED,
  show,
  sure,
  WITH_SHARED,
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
  const texts = await card(page, "System Info").locator("td").allTextContents();
  assert.deepEqual(texts, Object.entries(system).flat());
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

test("an MI300X, served", async (t) => checkAllViews(await openLive(t, "-p", BEFORE), BEFORE));

test("an H100, served", async (t) => checkAllViews(await openLive(t, "-p", H100), H100));

test("an H100, from a file", async (t) => checkAllViews(await openReport(t, "-p", H100), H100));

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
  assert.match(await table.locator("details[open]").innerText(), /explain lds\.conflict_share/);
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
