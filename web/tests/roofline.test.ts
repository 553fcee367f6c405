import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  AFTER,
  analyzed,
  assertShows,
  BEFORE,
  choose,
  H100,
  metric,
  openFile,
  mainPath,
  openLive,
  openReport,
  recording,
  ridge,
  settled,
  type,
  WITH_SHARED,
  ZOO,
  show,
  sure,
} from "./support";

const pointOf = (page: Page, kernel: string, level: string, run = "current") =>
  page.locator(`.series[aria-label^=${kernel}] .${run} [data-level=${level}]`);

/** The value at a point's place on an axis, read from the ticks as a person would. */
async function valueAt(page: Page, kernel: string, run?: string): Promise<number> {
  const transform = await pointOf(page, kernel, "L1", run).getAttribute("transform");
  const heightOf = (text: string | null) => parseFloat(sure(sure(text).split(" ")[1]));
  const tick = async (text: string) =>
    heightOf(
      await page.locator(`.axes g:has(> .end:text-is("${text}"))`).getAttribute("transform"),
    );
  const [low, high] = [await tick("10 T"), await tick("100 T")];
  return 1e4 * 10 ** ((heightOf(transform) - low) / (high - low));
}

async function assertPlaced(page: Page, path: string, kernel: string, run?: string) {
  const { rate } = sure(analyzed(path, "-k", kernel).kernels[0]?.roofline?.work[0]);
  assert(Math.abs((await valueAt(page, kernel, run)) / rate - 1) < 0.01);
}

mainPath("points lie where the axes say, and answer to hover and click", async (t) => {
  const page = await openLive(t, "-p", BEFORE);
  await show(page, "Roofline");
  await assertPlaced(page, BEFORE, "rope");
  await pointOf(page, "rope", "L2").hover();
  const [rate, intensity] = await page.getByRole("tooltip").locator("dd").allTextContents();
  const kernel = sure(analyzed(BEFORE, "-k", "rope").kernels[0]);
  const value = (key: string) => sure(metric(kernel, key).value);
  assertShows(rate, value("vector.fp32_flops_rate"));
  assertShows(intensity, value("vector.fp32_flops_rate") / value("l2.bandwidth"));
  await pointOf(page, "rope", "L2").click();
  assert.equal(await page.getByLabel("Selected kernel").inputValue(), String(kernel.index));

  await page.getByRole("button", { name: "L2", exact: true }).click();
  assert.equal(await page.locator("[data-level=L2]").count(), 0);
  await choose(page, "Data type", "Matrix BF16");
  assert.equal(await page.locator(".series").count(), 2);
});

test("arrows lead from the baseline for the kernels that moved", async (t) => {
  const page = await openLive(t, "-p", BEFORE, "-p", AFTER);
  await show(page, "Roofline");
  await assertPlaced(page, BEFORE, "attention", "baseline");
  await assertPlaced(page, AFTER, "attention");
  assert.equal(await page.locator(".series:has(.move)").count(), 2);
  await choose(page, "Baseline", "none");
  assert.equal(await page.locator(".move").count(), 0);
});

test("--roofline-data-type writes a page of that roofline", async (t) => {
  ridge("analyze", "-p", BEFORE, "--roofline-data-type", "FP32");
  const page = await openFile(t, "roofline_synthetic-before_MI300X.html");
  await assertPlaced(page, BEFORE, "gelu");
  assert.doesNotMatch(sure(await page.locator(".plot").textContent()), /BF16/);
});

test("a copy has no point, and still gets its roofs", async (t) => {
  ridge("analyze", "-p", H100, "--roofline-data-type", "FP32");
  const page = await openFile(t, "roofline_vcopy_H100.html");
  const roof = analyzed(H100).roofs.work.find(({ name }) => name === "Vector FP32");
  assertShows(await page.locator(".roof tspan").last().textContent(), roof?.value);
  assert.equal(await page.locator(".series").count(), 0);
});

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  test(`with a baseline, the plot has the kernels that are listed, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER);
    await show(page, "Roofline");
    const heading = () => page.getByLabel("Selected kernel").locator(":checked").textContent();
    await choose(page, "Top", "5");
    const legend = await page.locator(".legend button").all();
    assert(legend.length > 3);
    for (const button of legend) {
      await button.click();
      await settled(page);
      assert.equal(await heading(), await button.textContent());
    }
    await type(page, "Kernels", "0");
    const name = analyzed(AFTER).kernels[0]?.short_name;
    assert.equal(await heading(), name);
    assert.deepEqual(await page.locator(".legend button").allTextContents(), [name]);
    assert.equal(await page.locator(".series .baseline").count(), 1);
  });
}

test("no point lies under another chip's roofs", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", BEFORE, "-p", recording("workloads/gemm-fp8-mi325x"));
  await show(page, "Roofline");
  assert.match(await page.locator("main").innerText(), /no arrows: .* another kind of GPU/);
  assert.equal(await page.locator(".baseline").count(), 0);
});

test("the plot says how many kernels it leaves out", WITH_SHARED, async (t) => {
  const path = recording("workloads/mixbench-mi200-v1");
  const page = await openLive(t, "-p", path);
  await show(page, "Roofline");
  const all = analyzed(path).kernels.length;
  assert((await page.locator("main").innerText()).includes(`the longest 10 of ${all} kernels`));
});

mainPath("a kernel that the legend does not name answers to hover and click", async (t) => {
  const page = await openLive(t, "-p", ZOO, "--max-stat-num", "50");
  await show(page, "Roofline");
  const named = await page.locator(".legend button").allTextContents();
  const plot = page.getByLabel("Roofline plot");
  await plot.scrollIntoViewIfNeeded();
  // This finds a marker of the crowd that no other covers.
  const spot = await plot.evaluate((svg) => {
    const { left, top } = svg.getBoundingClientRect();
    const path = svg.querySelector(".crowd .marker")?.getAttribute("d") ?? "";
    return [...path.matchAll(/M([\d.]+) ([\d.]+)/g)]
      .map(([, x, y]) => ({ x: left + Number(x), y: top + Number(y) }))
      .find(({ x, y }) => document.elementFromPoint(x, y)?.closest(".crowd"));
  });
  await page.mouse.move(sure(spot).x, sure(spot).y);
  const name = await page.getByRole("tooltip").locator("code").innerText();
  const rate = await page.getByRole("tooltip").locator("dd").first().innerText();
  assert(!named.includes(name));
  assertShows(rate, analyzed(ZOO, "-k", name).kernels[0]?.roofline?.work[0]?.rate);
  await page.mouse.click(sure(spot).x, sure(spot).y);
  await page.locator(`.series[aria-label="${name}"][aria-current=true]`).waitFor();
});

test("arrows that cannot be had are said to be missing", async (t) => {
  const page = await openLive(t, "-p", H100, "-p", AFTER);
  await show(page, "Roofline");
  await type(page, "Dispatches", "10-40");
  assert.match(await page.getByRole("alert").innerText(), /no arrows.*No dispatch has/);
  assert((await page.locator(".series").count()) > 0);
});

test("a stopped server is said to be that", async (t) => {
  const page = await openLive(t, "-p", BEFORE, "-p", AFTER);
  await page.evaluate(() => {
    window.fetch = () => Promise.reject(new TypeError());
  });
  await show(page, "Roofline");
  assert.match(await page.getByRole("alert").innerText(), /Ridge does not answer/);
  assert.equal(await page.locator(".series").count(), 0);
});

/** Runs in the page, and lists the labels that leave the plot or lie on an earlier one. */
function misplacedLabels(labels: SVGTextElement[]): string[] {
  // All slopes are parallel, so their labels are upright in the first one's coordinates.
  const matrixOf = (label?: SVGTextElement) => DOMMatrix.fromMatrix(label?.getCTM() ?? undefined);
  const upright = matrixOf(labels[0]).inverse();
  const boxes = labels.map((label) => {
    const { x, y, width, height } = label.getBBox();
    const corner = upright.multiply(matrixOf(label)).transformPoint({ x, y });
    return new DOMRect(corner.x, corner.y, width, height);
  });
  const overlap = (a: DOMRect, b: DOMRect) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return labels.flatMap((label, i) => {
    const isOutside =
      label.getBoundingClientRect().top < (label.ownerSVGElement?.getBoundingClientRect().top ?? 0);
    const isCovered = boxes.slice(0, i).some((box) => overlap(box, boxes[i] as DOMRect));
    return isOutside || isCovered ? [label.textContent] : [];
  });
}

test("every slope has a label that can be read", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("workloads/gemm-fp8-mi325x"));
  await show(page, "Roofline");
  for (const width of [700, 900, 1400]) {
    await page.setViewportSize({ width, height: 900 });
    const labels = (await settled(page)).locator(".slope-label text");
    const names = (await labels.allTextContents()).map((text) => text.replace(/ [\d.]+\s.*/, ""));
    assert.deepEqual(names, ["HBM", "Infinity Cache", "L2", "L1", "LDS"]);
    assert.deepEqual(await labels.evaluateAll(misplacedLabels), [], `${width} px`);
  }
});
