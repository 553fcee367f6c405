// Kernel names are the user's text, in every view.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  analyzed,
  choose,
  openLive,
  openReport,
  scratch,
  SHARED,
  show,
  WITH_SHARED,
} from "./support";

async function assertStaysText(page: Page, path: string) {
  const title = await page.getByLabel("Selected kernel").getAttribute("title");
  assert.equal(title, analyzed(path).kernels[0]?.name);
  assert.equal(await page.locator("script, img").count(), 2);
  assert.match(await page.title(), /Ridge$/);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

test("markup in a name, a folder and a field", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)><!--";
  const path = join(scratch, "<img src=x>");
  mkdirSync(path);
  writeFileSync(join(path, "sysinfo.csv"), `gpu_arch,gpu_model,command\ngfx942,MI300X,${markup}\n`);
  writeFileSync(
    join(path, "pmc_perf.csv"),
    "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,FETCH_SIZE,WRITE_SIZE," +
      `SQ_INSTS_VALU_MFMA_MOPS_BF16\n0,k${markup},1000,101000,75000,25000,4000000\n`,
  );
  const page = await openReport(t, "-p", path, "-p", path);
  for (const view of await page.locator(".top nav a").allTextContents()) {
    await show(page, view);
    assert.equal(await page.locator("script, img").count(), 2, view);
  }
  assert((await page.locator("main").innerText()).includes(markup));
  await show(page, "Overview");
  await assertStaysText(page, path);
});

test("the names of spoil_workload.py", WITH_SHARED, async (t) => {
  const [tool, spoilt] = [join(SHARED, "tools/spoil_workload.py"), join(scratch, "spoilt")];
  execFileSync("python3", ["-B", tool, join(SHARED, "recordings/workloads/vcopy-mi200"), spoilt]);
  const paths = ["long", "html", "escapes", "formula", "sql"].map((n) => join(spoilt, `name_${n}`));
  const page = await openLive(t, "-p", ...paths);
  for (const [i, path] of paths.entries()) {
    await choose(page, "Workload", String(i));
    await assertStaysText(page, path);
  }
});
