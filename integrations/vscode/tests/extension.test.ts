// The extension and the real program, in a stand-in for the editor.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, beforeEach, test } from "node:test";
import { activate, deactivate } from "../src/extension";
import { editor, type Panel } from "./editor";

const RIDGE = process.env.RIDGE_BINARY ?? resolve("../../build/bin/ridge");
const BEFORE = resolve("../../examples/workloads/synthetic-before/MI300X");
const AFTER = resolve("../../examples/workloads/synthetic-after/MI300X");
const scratch = mkdtempSync(join(tmpdir(), "ridge-vscode-"));

activate({ subscriptions: [] });
beforeEach(() => {
  Object.assign(editor, { program: RIDGE, errors: [], forward: (url: string) => url });
});
after(() => {
  deactivate();
  rmSync(scratch, { recursive: true });
});

/** Runs the command as the palette does. It ends when the server has. */
function run(...folders: string[]): Promise<void> {
  editor.picked = folders.map((fsPath) => ({ fsPath }));
  const command = editor.commands.get("ridge.open");
  assert(command);
  return command();
}

async function open(...folders: string[]) {
  const ended = run(...folders);
  const failed = ended.then(() => assert.fail(editor.errors.join()));
  const [panel] = (await Promise.race([once(editor, "panel"), failed])) as [Panel];
  const source = /<iframe .*src="(.*?)"/.exec(panel.webview.html)?.[1] ?? "";
  return { panel, ended, url: new URL(source.replaceAll("&amp;", "&")) };
}

function script(name: string, text: string): string {
  const path = join(scratch, name);
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return path;
}

test("the panel frames the page, and closing it stops the server", async () => {
  const { panel, ended, url } = await open(BEFORE, AFTER);
  assert.equal(panel.title, "synthetic-before/MI300X vs synthetic-after/MI300X");
  const page = await fetch(url);
  assert.match(await page.text(), /<title>Ridge<\/title>/);
  assert.equal(page.headers.get("X-Frame-Options"), null);
  assert.doesNotMatch(page.headers.get("Content-Security-Policy") ?? "", /frame-ancestors/);
  panel.dispose();
  await ended;
  await assert.rejects(fetch(url));
  assert.deepEqual(editor.errors, []);
});

test("a folder's name reaches the program as it is", async () => {
  const folder = join(scratch, `a b,'c' "$(exit)"; -k`);
  cpSync(BEFORE, folder, { recursive: true });
  const { ended, url } = await open(folder);
  assert.equal((await fetch(url)).status, 200);
  deactivate();
  await ended;
});

test("a remote window gets the forwarded address, with the token", async () => {
  editor.forward = (url) => `http://localhost:1/proxy/${new URL(url).port}/?editor=1`;
  const { panel, ended, url } = await open(BEFORE);
  assert.match(url.href, /^http:\/\/localhost:1\/proxy\/\d+\/\?editor=1&token=[0-9a-f]{32}$/);
  assert.match(panel.webview.html, /frame-src http:\/\/localhost:1"/);
  panel.dispose();
  await ended;
});

test("a place opens its line: as recorded, or in the likeliest file of the workspace", async () => {
  const { panel, ended } = await open(BEFORE);
  const recorded = script("kernel.hip", "");
  editor.workspaceFiles = ["/w/old/gemm.hip", "/w/src/gemm.hip", "/w/a/util.h", "/w/b/util.h"];
  const asked: string[] = [];
  editor.on("asked", (path: string) => asked.push(path));
  await panel.send({ ridge: "open", file: recorded, line: 2 });
  await panel.send({ ridge: "open", file: "/elsewhere/src/gemm.hip", line: 143 });
  await panel.send({ ridge: "open", file: "util.h", line: 7 });
  await panel.send({ ridge: "open", file: "util.h", line: 9 });
  await panel.send({ ridge: "open", file: "/elsewhere/lost.hip", line: 1 });
  await panel.send(null);
  assert.deepEqual(editor.opened, [
    [recorded, 1, 3],
    ["/w/src/gemm.hip", 142, 3],
    ["/w/b/util.h", 6, 3],
    ["/w/b/util.h", 8, 3],
  ]);
  assert.deepEqual(asked, [recorded, "/w/b/util.h"]);
  assert.match(editor.errors.join(), /^'.elsewhere.lost.hip' is not on this machine/);
  panel.dispose();
  await ended;
});

test("a missing program is named, with the remedy", async () => {
  editor.program = join(scratch, "absent");
  await run(BEFORE);
  assert.deepEqual(editor.errors, [
    `'${editor.program}' was not found. Install Ridge, or set ridge.path.`,
  ]);
});

test("the program's own message is shown, and holds no link", async () => {
  await run(join(scratch, "[here](command:help)"));
  assert.equal(editor.errors.length, 1);
  assert.match(editor.errors.join(), /^ridge: .*\[here\] \(command:help\)/);
});

test("a server that dies is reported, and its panel closes", async () => {
  editor.program = script("noting", `echo $$ >"$0.pid"; echo loaded; exec "${RIDGE}" "$@"`);
  const { panel, ended } = await open(BEFORE);
  process.kill(Number(readFileSync(`${editor.program}.pid`, "utf8")), "SIGKILL");
  await ended;
  assert(panel.disposed);
  assert.deepEqual(editor.errors, [`'${editor.program}' ended with SIGKILL.`]);
});

test("cancelling a slow start stops the program quietly", { timeout: 20_000 }, async () => {
  editor.program = script("slow", "exec sleep 60");
  editor.once("progress", (cancel: () => void) => setImmediate(cancel));
  await run(BEFORE);
  assert.deepEqual(editor.errors, []);
});
