import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { frameHtml } from "./frame";
import { sourceOpener } from "./open-source";
import { NotStarted, type Server, startServer } from "./server";

/** One for each server that runs. */
const running = new Set<AbortController>();

export function activate(context: Pick<vscode.ExtensionContext, "subscriptions">): void {
  context.subscriptions.push(vscode.commands.registerCommand("ridge.open", openWorkloads));
}

export function deactivate(): void {
  for (const stop of running) stop.abort();
}

/** The explorer passes the folder that was clicked and all that are selected; the palette, none. */
async function openWorkloads(clicked?: vscode.Uri, selected?: vscode.Uri[]): Promise<void> {
  const chosen = selected?.length ? selected : clicked ? [clicked] : await askForFolders();
  if (!chosen?.length) return;
  const folders = chosen.map(({ fsPath }) => fsPath);
  const program = vscode.workspace.getConfiguration("ridge").get<string>("path") || "ridge";
  const stop = new AbortController();
  running.add(stop);
  try {
    await showUntilEnd(startServer(program, folders, stop.signal), titleOf(folders), stop);
  } catch (error) {
    void report(error);
  } finally {
    stop.abort();
    running.delete(stop);
  }
}

const askForFolders = () =>
  vscode.window.showOpenDialog({
    title: "Open a workload in Ridge",
    openLabel: "Open Workload",
    canSelectFiles: false,
    canSelectFolders: true,
    canSelectMany: true,
  });

/** A workload's own folder is named after its GPU, so the one above it tells more. */
const titleOf = (folders: string[]) =>
  folders.map((folder) => join(basename(dirname(folder)), basename(folder))).join(" vs ");

async function showUntilEnd(server: Server, title: string, stop: AbortController): Promise<void> {
  const page = await vscode.window.withProgress(
    {
      location: vscode.ProgressLocation.Notification,
      title: "Ridge is reading the workload",
      cancellable: true,
    },
    (_, cancel) => {
      cancel.onCancellationRequested(() => stop.abort());
      return Promise.race([server.url.then(asEditorReaches), server.ended]);
    },
  );
  if (!page) return;

  const panel = vscode.window.createWebviewPanel("ridge", title, vscode.ViewColumn.Active, {
    enableScripts: true,
    retainContextWhenHidden: true,
    localResourceRoots: [],
  });
  panel.onDidDispose(() => stop.abort());
  const openSource = sourceOpener(panel);
  panel.webview.onDidReceiveMessage((message) => openSource(message).catch(report));
  panel.webview.html = frameHtml(page);
  await server.ended.finally(() => void panel.dispose());
}

/** In a remote window this forwards the port. The token stays out of what the editor lists. */
async function asEditorReaches(url: string): Promise<URL> {
  const { origin, searchParams } = new URL(url);
  const external = await vscode.env.asExternalUri(vscode.Uri.parse(`${origin}/`));
  const page = new URL(external.toString(true));
  for (const [name, value] of searchParams) page.searchParams.set(name, value);
  return page;
}

async function report(error: unknown): Promise<void> {
  // The editor makes a link of [text](command:...), and a message may quote a user's file.
  const message = (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
  // Without a button, only the message's first line would show.
  const button = error instanceof NotStarted ? "Open Settings" : "Close";
  if ((await vscode.window.showErrorMessage(message, button)) === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ridge.path");
  }
}
