// Opens the line of source that the page names. A workload may come from another machine, so its
// paths are only hints.

import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import * as vscode from "vscode";

const isFile = (path: string) =>
  stat(path).then(
    (status) => status.isFile(),
    () => false,
  );

/** Counts the parts in which two paths end alike. */
function commonEnd(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => path.split("/").reverse());
  const differing = first.findIndex((part, i) => part !== second[i]);
  return differing < 0 ? first.length : differing;
}

/**
 * Gives the recorded file, or else those of the workspace whose paths end most like it. Only a file
 * of the workspace that shares more than its name is sure enough to open unasked.
 */
async function filesFor(recorded: string): Promise<{ files: vscode.Uri[]; isSure: boolean }> {
  const name = recorded.slice(recorded.lastIndexOf("/") + 1);
  const namesakes = await vscode.workspace.findFiles(`**/${name.replace(/[*[\]{}]/g, "?")}`);
  if (isAbsolute(recorded) && (await isFile(recorded))) {
    const isSure = namesakes.some(({ path }) => path === recorded);
    return { files: [vscode.Uri.file(recorded)], isSure };
  }
  const likeness = ({ path }: vscode.Uri) => commonEnd(path, recorded);
  const best = Math.max(1, ...namesakes.map(likeness));
  const files = namesakes.filter((file) => likeness(file) === best);
  return { files, isSure: files.length === 1 && (best > 1 || name === recorded) };
}

async function askWhich(files: vscode.Uri[]): Promise<vscode.Uri | undefined> {
  const items = files.map((uri) => ({ label: uri.fsPath, uri }));
  const title = "Which file was compiled?";
  return (await vscode.window.showQuickPick(items, { title }))?.uri;
}

async function choose(recorded: string): Promise<vscode.Uri | undefined> {
  const { files, isSure } = await filesFor(recorded);
  if (files.length === 0) {
    throw new Error(`'${recorded}' is not on this machine. Add its folder to the workspace.`);
  }
  return isSure ? files[0] : askWhich(files);
}

/**
 * Gives the listener of a panel's messages. That ignores any but the page's request for a line, and
 * throws if there is no such file.
 */
export function sourceOpener(panel: Pick<vscode.WebviewPanel, "viewColumn">) {
  // Nobody wants to be asked again for each line of a file.
  const chosen = new Map<string, vscode.Uri>();
  return async (message: unknown): Promise<void> => {
    const { ridge, file, line } = Object(message) as Record<string, unknown>;
    if (ridge !== "open" || typeof file !== "string") return;
    const uri = chosen.get(file) ?? (await choose(file));
    if (!uri) return;
    chosen.set(file, uri);
    const row = typeof line === "number" && line >= 1 ? Math.floor(line) - 1 : 0;
    await vscode.window.showTextDocument(uri, {
      // ViewColumn.Beside counts from the file that was opened last, and so adds a column each time.
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Columns are numbers.
      viewColumn: (panel.viewColumn ?? 0) + 1,
      selection: new vscode.Range(row, 0, row, 0),
    });
  };
}
