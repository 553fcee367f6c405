// Stands in for as much of the "vscode" module as the extension uses.

import { EventEmitter } from "node:events";

export class Panel extends EventEmitter {
  /** This passes a message from the page to the extension. */
  send: (message: unknown) => Promise<void> = () => Promise.resolve();
  readonly webview = {
    html: "",
    onDidReceiveMessage: (listener: Panel["send"]) => (this.send = listener),
  };
  readonly viewColumn = 2;
  disposed = false;

  constructor(readonly title: string) {
    super();
  }

  onDidDispose(listener: () => void) {
    this.once("dispose", listener);
  }

  dispose() {
    this.disposed = true;
    this.emit("dispose");
  }
}

type Command = (...folders: unknown[]) => Promise<void>;

/** What tests set and watch. It emits "panel" and "progress". */
export const editor = Object.assign(new EventEmitter(), {
  commands: new Map<string, Command>(),
  errors: [] as string[],
  program: "",
  picked: [] as { fsPath: string }[],
  workspaceFiles: [] as string[],
  /** Each is a file, a line counted from 0, and the editor's column. */
  opened: [] as [string, number, number][],
  forward: (url: string) => url,
});

export const ProgressLocation = { Notification: 15 };
export const ViewColumn = { Active: -1 };
export const Uri = {
  parse: (url: string) => url,
  file: (path: string) => ({ path, fsPath: path }),
};
export class Range {
  constructor(readonly line: number) {}
}
export const env = { asExternalUri: (url: string) => Promise.resolve(editor.forward(url)) };
export const workspace = {
  getConfiguration: () => ({ get: () => editor.program }),
  findFiles: (glob: string) =>
    Promise.resolve(
      editor.workspaceFiles.filter((path) => path.endsWith(glob.slice(2))).map(Uri.file),
    ),
};

export const commands = {
  registerCommand: (name: string, command: Command) => editor.commands.set(name, command),
  executeCommand: () => Promise.resolve(),
};

export const window = {
  showOpenDialog: () => Promise.resolve(editor.picked),
  showErrorMessage: (message: string) => void editor.errors.push(message),
  showQuickPick: (items: { label: string }[]) => {
    editor.emit("asked", items.at(-1)?.label);
    return Promise.resolve(items.at(-1));
  },
  showTextDocument: ({ path }: { path: string }, where: { selection: Range; viewColumn: number }) =>
    editor.opened.push([path, where.selection.line, where.viewColumn]),
  withProgress: (_: unknown, task: (progress: null, cancel: unknown) => unknown) =>
    task(null, {
      onCancellationRequested: (cancel: () => void) => editor.emit("progress", cancel),
    }),
  createWebviewPanel(_: string, title: string) {
    const panel = new Panel(title);
    setImmediate(() => editor.emit("panel", panel));
    return panel;
  },
};
