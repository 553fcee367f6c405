import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import type { KernelReport, SourceReport } from "#json";
import { factsOf, Lane } from "./lanes";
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
  ridge,
  scratch,
  sentToEditor,
  settled,
  show,
  sure,
  WITH_SHARED,
  ZOO,
} from "./support";

/** Writes a synthetic thread trace of two waves, whose loop waits so many cycles for a load. */
function threadTrace(wait: number): string {
  const folder = join(scratch, `waits-${wait}`);
  const script = `
from pathlib import Path
from thread_traces import copy_kernel, copy_wave, write_trace
waves = [copy_wave(engine, wait=${wait}) for engine in (0, 1)]
write_trace(Path(${JSON.stringify(folder)}), 1, "copy", copy_kernel("/src/copy.hip"), waves)`;
  execFileSync("python3", ["-B", "-c", script], { cwd: "../tests/stand_ins/rocprofv3" });
  return folder;
}
const [SLOW, FAST] = [threadTrace(400), threadTrace(40)];

const listed = (path: string, ...args: string[]) =>
  sure(
    (JSON.parse(ridge("source", "-p", path, ...args, "--output-format", "json")) as SourceReport)
      .kernels[0],
  );

const pane = (within: Page | Locator, name: string) => within.getByRole("grid", { name });
const selectedIn = (holder: Locator) => holder.locator("[aria-selected=true]");
const selectedFacts = (page: Page) => factsOf(page.getByLabel("Selected instruction"));

for (const [how, open] of [
  ["served", openLive],
  ["in a file", openReport],
] as const) {
  mainPath(`a wait leads to its load, loops fold, and waves have lanes, ${how}`, async (t) => {
    const page = await open(t, "-p", SLOW);
    await show(page, "Source");
    const code = pane(page, "Instructions");
    const texts = () => code.locator("[role=gridcell].name").allTextContents();
    const all = listed(SLOW).instructions.map(({ text }) => text);
    assert.deepEqual(await texts(), all);

    const heatOf = (text: string) =>
      code
        .getByRole("row")
        .filter({ has: page.locator(".name", { hasText: text }) })
        .evaluate((row) => Number(row.style.getPropertyValue("--heat")));
    assert.equal(await heatOf("global_load"), 1);
    assert((await heatOf("s_endpgm")) < 0.2);

    await code.locator(".name", { hasText: "s_waitcnt" }).click();
    assert.match(await code.locator("[data-relation=linked]").innerText(), /global_load/);
    await selectedIn(code).getByRole("button").click();
    const facts = await selectedFacts(page);
    assert.equal(facts.Instruction, all[1]);
    assert.match(sure(facts["Awaited by"]), /^s_waitcnt at 0x/);

    await code.getByRole("button", { name: "Hot loop" }).click();
    assert.deepEqual(await texts(), [all[0], all[4]]);
    // Nearly all of a wave's time is the wait, and choosing it there opens its loop again.
    assert.equal(await page.locator(".lane-row").count(), 2);
    await new Lane(page, "wave 0").clickAt(0.1);
    assert.deepEqual(await texts(), all);
    assert.match(await selectedIn(code).innerText(), /s_waitcnt/);
    assert.match(await page.getByRole("tooltip").innerText(), /Length\s+400\scycles/);
  });

  test(`the listing before stands beside the one after, ${how}`, async (t) => {
    const page = await open(t, "-p", SLOW, "-p", FAST);
    await show(page, "Source");
    await page.getByText("Beside the baseline").click();
    const changes = card(await settled(page), "Changes by line");
    const { wave_cycles: before } = listed(SLOW);
    const { wave_cycles: after } = listed(FAST);
    assertShows((await column(changes, "Change"))[0], (sure(after) - sure(before)) / 2);
    await changes.locator("tbody tr").last().click();
    const [, line] = /:(\d+)/.exec(await changes.locator("tbody tr").last().innerText()) ?? [];
    for (const side of ["Before", "After"]) {
      assert.equal((await factsOf(card(page, side))).Line, `copy.hip:${sure(line)}`);
    }
  });
}

function kernelWithPlace() {
  const placeIn = ({ verdict }: KernelReport) => verdict?.findings[0]?.where[0];
  const kernel = sure(analyzed(ZOO).kernels.find((one) => placeIn(one)?.line));
  return { id: kernel.id, place: sure(placeIn(kernel)) };
}

mainPath("a step's place is a link to its line and instruction", async (t) => {
  const { id, place } = kernelWithPlace();
  const page = await openLive(t, "-p", ZOO, "-k", id);
  await page.locator(".steps a").first().click();
  const instruction = await selectedIn(pane(page, "Instructions")).innerText();
  assert(instruction.includes(`0x${sure(place.offset).toString(16)}\n`), instruction);

  const { lines } = listed(ZOO, "-k", id);
  const line = sure(lines.find((one) => one.line === place.line));
  const cells = await selectedIn(pane(page, "Lines")).getByRole("gridcell").allTextContents();
  assertShows(cells[0], line.caused_percent);
  assertShows(cells[1], line.percent);
  assert.deepEqual(cells.slice(2), [String(line.line), line.text]);
});

test("in the editor's frame, a step's place asks for its file and line", async (t) => {
  const { id, place } = kernelWithPlace();
  const page = await openFramed(t, "-p", ZOO, "-k", id);
  await page.frameLocator("iframe").locator(".steps a").first().click();
  assert.deepEqual(await sentToEditor(page), { ridge: "open", file: place.file, line: place.line });
});

test(
  "a recorded thread trace has its account, and a lane for each wave",
  WITH_SHARED,
  async (t) => {
    const path = recording("thread-trace/gemm-mi325x");
    const { account, waves, instructions } = listed(path);
    const page = await openLive(t, "-p", path);
    await show(page, "Source");
    assert.equal(await page.locator(".lane-row").count(), waves);
    const cycles = card(page, "Every cycle");
    const part = sure(account?.parts[1]);
    assertShows((await column(cycles, "Share"))[1], part.percent);
    await cycles.locator("tbody tr").nth(1).click();
    const instruction = sure(instructions[sure(part.places[0])]);
    assert.equal((await selectedFacts(page)).Instruction, instruction.text);
    const cost = await selectedIn(pane(page, "Instructions")).locator(".share").innerText();
    assertShows(cost, instruction.exposed_percent);
  },
);

test("every loop that ran is listed, and leads to its first instruction", async (t) => {
  const path = resolve("../examples/workloads/triton");
  const { loops, instructions } = listed(path, "-k", "0");
  const page = await openLive(t, "-p", path);
  await show(page, "Source");
  assert(loops.length > 10);
  assert.equal((await column(card(page, "Loops"), "From")).length, loops.length);
  await card(page, "Loops").locator("tbody tr").last().click();
  const start = Math.max(...loops.map(({ first }) => first));
  assert.equal((await selectedFacts(page)).Instruction, instructions[start]?.text);
});

test("a stall is a link only if it names the instruction that it leads to", async (t) => {
  const page = await openLive(t, "-p", ZOO, "-k", "enough_waves_before");
  await show(page, "Source");
  const stalls = pane(page, "Instructions").locator(".phrase", { hasText: "not_selected" });
  assert((await stalls.count()) > 0);
  assert.equal(await stalls.getByRole("button").count(), 0);
});
