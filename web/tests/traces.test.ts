import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  analyzed,
  assertShows,
  card,
  column,
  openLive,
  openReport,
  recording,
  rowsOf,
  scratch,
  settled,
  SHARED,
  show,
  sure,
  WITH_SHARED,
} from "./support";

async function checkTimeline(page: Page, path: string) {
  const { title, gpus, busiest, calls } = sure(analyzed(path).timeline);
  const gpu = sure(gpus[busiest]);
  assert((await page.locator(".banner").innerText()).includes(title));
  await show(page, "Timeline");
  assertShows((await column(card(page, "GPUs"), "Computing"))[busiest], gpu.steady.kernel_percent);
  assertShows(
    await page
      .getByLabel("In view")
      .innerText()
      .then((text) => text.replace(" in view", "")),
    gpu.start_ns + gpu.span_ns,
  );
  for (const [i, gap] of gpu.gaps.entries()) {
    assertShows(
      (await column(card(page, "Longest Gaps Between Kernels"), "Length"))[i],
      gap.duration_ns,
    );
  }
  for (const call of calls.slice(0, 1)) {
    assertShows((await column(card(page, "Host Calls"), "Total"))[0], call.total_ns);
  }
}

test("the timeline of kernels that fill a fifth of the time", async (t) => {
  const path = join(scratch, "trace");
  const dispatches = Array.from({ length: 50 }, (_, i) => {
    const start = 1e9 + 50_000 * i;
    return `KERNEL_DISPATCH,Agent 1,1,${i + 1},step,1024,${start},${start + 10_000}\n`;
  });
  mkdirSync(path);
  writeFileSync(
    join(path, "out_kernel_trace.csv"),
    "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Grid_Size_X,Start_Timestamp,End_Timestamp\n" +
      dispatches.join(""),
  );
  const page = await openLive(t, "-p", path);
  assert.deepEqual(await page.locator(".top nav a").allTextContents(), [
    "Overview",
    "Timeline",
    "System",
  ]);
  await checkTimeline(page, path);
  assert.match(await card(page, "Activity").innerText(), /Copies have no lane.*no host calls/);
});

test("a recorded timeline, from a file", WITH_SHARED, async (t) => {
  const path = join(SHARED, "recordings/rocprofv3/matmul-trace-gfx1035");
  await checkTimeline(await openReport(t, "-p", path), path);
});

test("of many streams, the busiest have lanes until all are asked for", WITH_SHARED, async (t) => {
  const path = recording("rocprofv3/training-trace-mi350x");
  const { streams, stream_count } = sure(analyzed(path).timeline?.gpus[0]);
  const page = await openLive(t, "-p", path);
  await show(page, "Timeline");
  const names = () => page.locator(".lane-row > small", { hasText: "stream" }).allTextContents();
  assert.deepEqual(new Set(await names()), new Set(streams.slice(0, 6).map(({ name }) => name)));
  await page.getByText("less busy streams").click();
  assert.equal((await names()).length, stream_count);
});

test("PC samples", async (t) => {
  const path = join(scratch, "out_pc_sampling_stochastic.csv");
  const stall = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_WAITCNT";
  writeFileSync(
    path,
    "Sample_Timestamp,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id,Wave_Issued_Instruction,Stall_Reason\n" +
      `1,1,s_waitcnt vmcnt(0),/private/a.hip:7,1,0,${stall}\n`.repeat(3) +
      `1,1,s_endpgm,/private/a.hip:9,1,1,${stall}\n`,
  );
  const page = await openReport(t, "-p", path, "--anonymize");
  await show(page, "Samples");
  const rows = await rowsOf(card(page, "Hot Instructions"));
  assert.deepEqual(
    rows.map((row) => [row.Instruction, row.Source, row.Share]),
    [
      ["s_waitcnt vmcnt(0)", "a.hip:7", "75.0%"],
      ["s_endpgm", "a.hip:9", "25.0%"],
    ],
  );
  assert.deepEqual(await card(page, "Stall Reasons").locator("td.share").allTextContents(), [
    "25.0%",
    "75.0%",
  ]);
  assert.match(await page.locator(".notes").innerText(), /so few samples/);
  assert.equal(await page.locator("[title*=private]").count(), 0);
});

test("no gap is blamed on a call that hardly touches it", WITH_SHARED, async (t) => {
  const page = await openLive(
    t,
    "-p",
    recording("rocprofv3/llama-gfx1151/decode_kernel_trace.csv"),
  );
  await show(page, "Timeline");
  const calls = await column(card(page, "Longest Gaps Between Kernels"), "Host call");
  assert.deepEqual(calls.filter(Boolean), ["hipLaunchKernel (99%)"]);
});

test(
  "a share that leaves out collectives is not called that of kernels",
  WITH_SHARED,
  async (t) => {
    const path = recording("rocprofv3/training-trace-mi350x");
    const page = await openLive(t, "-p", path);
    await show(page, "Timeline");
    const gpu = sure(analyzed(path).timeline?.gpus[0]);
    const [row] = await rowsOf(card(page, "GPUs"));
    assertShows(row?.Kernels, (100 * gpu.kernel_ns) / gpu.span_ns);
    assertShows(row?.Computing, gpu.steady.kernel_percent);
  },
);

test("a kernel without samples leads to one that has them", async (t) => {
  const path = join(scratch, "sampled");
  mkdirSync(path);
  writeFileSync(
    join(path, "out_kernel_trace.csv"),
    "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Grid_Size_X,Start_Timestamp,End_Timestamp\n" +
      "KERNEL_DISPATCH,Agent 1,1,1,longer,1024,1000,9000\n" +
      "KERNEL_DISPATCH,Agent 1,1,2,sampled,1024,10000,11000\n",
  );
  writeFileSync(
    join(path, "out_pc_sampling_host_trap.csv"),
    "Sample_Timestamp,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id\n" +
      "10500,2,s_endpgm,a.hip:9,2\n",
  );
  const page = await openLive(t, "-p", path);
  await show(page, "Samples");
  await page.getByText("Show those of sampled").click();
  assert.deepEqual(await column(card(await settled(page), "Hot Instructions"), "Source"), [
    "a.hip:9",
  ]);
});

test("a trace has no note about counting", WITH_SHARED, async (t) => {
  const page = await openLive(t, "-p", recording("pytorch/qwen-mi300x"));
  assert.deepEqual(await page.locator(".notes").allTextContents(), []);
});
