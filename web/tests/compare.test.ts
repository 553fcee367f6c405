import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AFTER,
  assertShows,
  BEFORE,
  card,
  choose,
  compared,
  H100,
  openLive,
  openReport,
  rowsOf,
  settled,
  show,
  sure,
} from "./support";

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  test(`workloads stand side by side as in ridge compare, ${how}`, async (t) => {
    const page = await open(t, "-p", BEFORE, "-p", AFTER);
    await show(page, "Compare");
    const speedups = card(page, "synthetic-before/MI300X → synthetic-after/MI300X");
    const rows = await rowsOf(speedups);
    const { pairs } = compared(BEFORE, AFTER, "-b", "2");
    assert.equal(rows.length, pairs.length);
    for (const [i, pair] of pairs.entries()) {
      assertShows(rows[i]?.["Speed-up"], pair.speedup);
      assert.equal(rows[i]?.Outcome, pair.outcome);
    }

    // Its place by time differs between the two.
    await speedups.getByText("gather_rows").click();
    const { metrics } = sure(pairs.find(({ kernels }) => kernels.after.name.includes("gather")));
    const table = await rowsOf(card(await settled(page), "System Speed-of-Light"));
    const at = metrics.findIndex(({ key }) => key === "memory.bandwidth");
    const [after, change] = sure(table[at]?.["synthetic-after/MI300X"]).split("+");
    assertShows(table[at]?.Baseline, metrics[at]?.before.value);
    assertShows(after, metrics[at]?.after.value);
    assertShows(change, metrics[at]?.percent);
  });
}

test("three workloads of two vendors", async (t) => {
  const page = await openLive(t, "-p", H100, "-p", BEFORE, "-p", H100);
  await show(page, "Compare");
  assert.match(
    await card(page, "vcopy/H100 → synthetic-before/MI300X").innerText(),
    /vcopy \(only before\)/,
  );
  assertShows((await rowsOf(card(page, "vcopy/H100 → vcopy/H100")))[0]?.["Speed-up"], 1);
  await choose(page, "Workload", "2");
  assert.equal(await page.locator("h1").innerText(), "vcopy/H100");
});
