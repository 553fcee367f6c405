import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import {
  analyzed,
  assertShows,
  card,
  column,
  mainPath,
  openFramed,
  openLive,
  openReport,
  recording,
  sentToEditor,
  settled,
  show,
  sure,
  WITH_SHARED,
} from "./support";

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  test(`the tree of modules folds, and leads to a verdict, ${how}`, WITH_SHARED, async (t) => {
    const path = recording("pytorch/qwen-mi300x");
    const { program, kernels } = analyzed(path);
    const page = await open(t, "-p", path);
    await show(page, "Program");
    const shares = await column(card(page, "Families"), "Share");
    assert.equal(shares.length, program?.families.length);
    for (const [i, share] of shares.entries()) assertShows(share, program?.families[i]?.percent);

    const rows = card(page, "Modules").locator("tbody tr");
    const leaf = rows.filter({ hasText: /^kernel \d+: / }).first();
    const [, index] = /^kernel (\d+)/.exec(await leaf.innerText()) ?? [];
    await leaf.click();
    const heading = card(await settled(page), "Verdict")
      .getByRole("heading")
      .first();
    assert.equal(await heading.innerText(), sure(kernels[Number(index)]).short_name);
    await rows.first().click();
    assert.equal(await leaf.count(), 0);
  });
}

mainPath("each step has a bar", async (t) => {
  const path = resolve("../examples/workloads/launches-each");
  const steps = sure(analyzed(path).steps);
  const page = await openLive(t, "-p", path);
  await show(page, "Program");
  const bars = await page.locator(".step-bars title").allTextContents();
  assert.equal(bars.length, steps.count);
  for (const [i, bar] of bars.entries()) assertShows(bar.split(": ")[1], steps.lengths_ns[i]);
  assert.equal(
    await page.locator(".untimed").count(),
    steps.count - (steps.last - steps.first + 1),
  );
});

test("in the editor's frame, places ask for their files and lines", WITH_SHARED, async (t) => {
  const path = recording("pytorch/qwen-mi300x");
  const page = await openFramed(t, "-p", path);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("link", { name: "Program" }).click();
  await frame.locator(".steps .jump").first().click();
  const { file, line } = sure(analyzed(path).program?.findings[0]);
  assert.deepEqual(await sentToEditor(page), { ridge: "open", file, line });

  await frame
    .getByLabel("Operators")
    .getByRole("button", { name: "sdpa_attention.py:18" })
    .first()
    .click();
  await page.locator("body[data-sent*=sdpa]").waitFor({ state: "attached" });
  const attention = { file: "transformers/integrations/sdpa_attention.py", line: 18 };
  assert.deepEqual(await sentToEditor(page), { ridge: "open", ...attention });
  assert.equal(await frame.getByLabel("Verdict").count(), 0);
});
