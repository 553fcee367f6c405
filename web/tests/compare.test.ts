import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Comparison } from "#json";
import {
  AFTER,
  analyzed,
  assertShows,
  BEFORE,
  card,
  choose,
  compared,
  column,
  exported,
  H100,
  mainPath,
  recording,
  WITH_SHARED,
  openLive,
  openReport,
  ridge,
  rowsOf,
  scratch,
  settled,
  show,
  sure,
  type,
} from "./support";

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  mainPath(`workloads stand side by side as in ridge compare, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER);
    await show(page, "Compare");
    const speedups = card(page, "Time of Each Kernel");
    const rows = await rowsOf(speedups);
    const { pairs } = compared(BEFORE, AFTER, "-b", "2");
    assert.equal(rows.length, pairs.length);
    for (const [i, pair] of pairs.entries()) {
      assertShows(rows[i]?.["Speed-up"], pair.speedup);
      assert.equal(rows[i]?.Outcome?.replace("*", ""), pair.outcome);
    }

    assert.deepEqual([rows[0]?.Limit, rows[1]?.Limit], ["lds → vector", "matrix"]);

    // Its place by time differs between the two.
    await speedups.getByText("gather_rows").click();
    const { metrics } = sure(pairs.find(({ kernels }) => kernels.after.name.includes("gather")));
    const table = await rowsOf(card(await settled(page), "System Speed-of-Light"));
    const at = metrics.findIndex(({ key }) => key === "memory.bandwidth");
    const [, , before, after, change] = Object.values(sure(table[at]));
    assertShows(before, metrics[at]?.before.value);
    assertShows(after, metrics[at]?.after.value);
    assertShows(change, metrics[at]?.percent);
  });
}

test("a comparison follows each filter, though one on kernels measures nothing again", async (t) => {
  const page = await openLive(t, "-p", BEFORE, "-p", AFTER);
  await show(page, "Compare");
  const assertLike = async (...flags: string[]) => {
    const rows = await rowsOf(card(page, "Time of Each Kernel"));
    const { pairs } = compared(BEFORE, AFTER, "--per", "dispatch", ...flags);
    assert.equal(rows.length, pairs.length);
    for (const [i, pair] of pairs.entries()) assertShows(rows[i]?.["Speed-up"], pair.speedup);
  };
  await type(page, "Kernels", "gather");
  await assertLike("-k", "gather");
  await type(page, "Dispatches", "0-30");
  await assertLike("-k", "gather", "-d", "0-30");
  await type(page, "Kernels", "attention");
  await assertLike("-k", "attention", "-d", "0-30");
});

test("three workloads of two vendors", async (t) => {
  const page = await openLive(t, "-p", H100, "-p", BEFORE, "-p", H100);
  await show(page, "Compare");
  assert.match(
    await card(page, "vcopy/H100 → synthetic-before/MI300X").innerText(),
    /Unmatched.*before\s+0\s+vcopy/s,
  );
  assertShows(
    (await rowsOf(card(card(page, "vcopy/H100 → vcopy/H100"), "Time of Each Kernel")))[0]?.[
      "Speed-up"
    ],
    1,
  );
  await choose(page, "Workload", "2");
  assert.equal(await page.locator("h1").innerText(), "vcopy/H100");
});

test("a faster run that failed its validation is rejected at the top", async (t) => {
  const after = join(scratch, "wrong");
  cpSync(AFTER, after, { recursive: true });
  const npy = (name: string, type: string, data: Uint8Array) => {
    const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (1, 4), }`;
    const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
    writeFileSync(join(scratch, name), Buffer.concat([start, data]));
    return name;
  };
  const source = npy("source.npy", "<f4", new Uint8Array(Float32Array.of(1, 2, 3, 4).buffer));
  const packed = npy("packed.npy", "|u1", Uint8Array.of(1, 1, 1, 1));
  const flags = ["--source", source, "--packed", packed, "--format", "fp8", "--arch", "gfx942"];
  assert.throws(() => ridge("numerics", ...flags, "--path", after), { status: 1 });

  const page = await openLive(t, "-p", BEFORE, "-p", after);
  await show(page, "Compare");
  const first = await page.locator("main .card").first().innerText();
  assert.match(first, /Decision\s+reject\s+FAIL\s+Numerics FAILED the conversion check/);
  assert.match(await page.locator(".notes").first().innerText(), /After: Numerics FAILED/);
});

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  test(`the details are those of the selected kernel and workload, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER, "-p", BEFORE);
    await show(page, "Compare");
    const heading = () => card(page, "Selected pair").locator(".card > header").first().innerText();
    await card(page, "Time of Each Kernel").last().getByText("gather_rows").click();
    await settled(page);
    assert.match(await heading(), /^gather_rows.*unchanged/s);
    assert.equal(await page.getByLabel("Workload").inputValue(), "2");
    await show(page, "Overview");
    await card(page, "Top Kernels").getByText("rms_norm").click();
    await show(page, "Compare");
    assert.match(await heading(), /^rms_norm/);

    await choose(page, "Baseline", "none");
    assert.equal(await page.locator("main").innerText(), "Choose a baseline to compare with.");
    assert(await page.getByText("Export JSON").isDisabled());
    await choose(page, "Baseline", "0");
    await choose(page, "Workload", "0");
    assert.equal(await page.getByLabel("Baseline").inputValue(), "0");
  });

  test(`a kernel that is among the longest in one run only has its pair, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER, "--max-stat-num", "1");
    await show(page, "Compare");
    const [before, after] = [BEFORE, AFTER].map((path) => analyzed(path).kernels[0]?.short_name);
    assert.notEqual(before, after);
    const pair = card(page, "Selected pair");
    assert.equal(await pair.getByRole("heading").first().innerText(), after);
    await card(pair, "System Speed-of-Light").waitFor();
  });

  test(`Compare exports the comparison, and words changes as the terminal does, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER);
    await show(page, "Compare");
    assert.deepEqual((await exported(page)) as Comparison, compared(BEFORE, AFTER));
    assert.equal(await page.getByPlaceholder("gemm").isDisabled(), open === openReport);
    await choose(page, "Counts", "per_wave");
    await card(page, "Time of Each Kernel").getByText("attention").click();
    await settled(page);
    const rows = await rowsOf(card(page, "Selected pair").locator("table").first());
    const terminal = ridge("compare", BEFORE, AFTER, "-n", "per_wave").replace(/ +/g, " ");
    assert(rows.some(({ Change }) => Change?.endsWith(" pt")));
    for (const row of rows) {
      const line = Object.values(row).slice(1).join(" ");
      assert(terminal.includes(line), line);
    }
  });
}

test("two vendors are compared by their roofs, and not by their waves", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("workloads/vcopy-mi200"), "-p", H100);
  await show(page, "Compare");
  assert.match(await page.locator(".notes").first().innerText(), /For equal work/);
  assert.match(await card(page, "Selected pair").innerText(), /Share of its own roof\s.*\sHBM/s);
  const stressed = card(page, "Time of Each Kernel").locator("td[data-tone=strong]");
  assert.deepEqual(await stressed.allTextContents(), []);
  await page.getByLabel("Search metrics").fill("wave.count");
  const tables = (await settled(page)).locator(".with-blocks");
  assert.deepEqual(new Set(await column(tables, "Unit")), new Set(["waves"]));
  assert.deepEqual((await column(tables, "Change")).filter(Boolean), []);
  assert.match(await tables.innerText(), /waves differ in size/);

  // One normalisation holds for the whole page.
  await choose(page, "Counts", "per_second");
  const work = card(page, "Selected pair").locator("table").first();
  assert.equal((await column(work, "Unit"))[0], "bytes/s");
});

test("a change from 0 is called that", async (t) => {
  const page = await openLive(t, "-p", AFTER, "-p", BEFORE);
  await show(page, "Compare");
  await page.getByLabel("Search metrics").fill("12.2.6");
  const [row] = await rowsOf((await settled(page)).locator(".with-blocks"));
  assert.deepEqual([row?.Metric?.startsWith("Bank Conflict"), row?.Change], [true, "from 0"]);
});

test(
  "a narrow window still shows why a total grew while its median fell",
  WITH_SHARED,
  async (t) => {
    const [before, after] = [
      recording("tuning/gemm-first-mi325x"),
      recording("tuning/gemm-tiled-mi325x"),
    ];
    const page = await openLive(t, "-p", before, "-p", after);
    await page.setViewportSize({ width: 700, height: 900 });
    await show(page, "Compare");
    const row = card(page, "Time of Each Kernel").locator("tr", { hasText: "micro_tk" });
    assert.match(await row.innerText(), /12\s→\s40/);
  },
);
