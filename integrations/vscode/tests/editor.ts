// Stands in for as much of the "vscode" module as the extension uses.

import { EventEmitter } from "node:events";

export class Panel extends EventEmitter {
  readonly webview = { html: "" };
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
  forward: (url: string) => url,
});

export const ProgressLocation = { Notification: 15 };
export const ViewColumn = { Active: -1 };
export const Uri = { parse: (url: string) => url };
export const env = { asExternalUri: (url: string) => Promise.resolve(editor.forward(url)) };
export const workspace = { getConfiguration: () => ({ get: () => editor.program }) };

export const commands = {
  registerCommand: (name: string, command: Command) => editor.commands.set(name, command),
  executeCommand: () => Promise.resolve(),
};

export const window = {
  showOpenDialog: () => Promise.resolve(editor.picked),
  showErrorMessage: (message: string) => void editor.errors.push(message),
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
