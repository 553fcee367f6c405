import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** The program could not be started at all. */
export class NotStarted extends Error {}

export interface Server {
  /** With its token. Resolves once the workloads are read, and never if the server ends first. */
  url: Promise<string>;
  /** Resolves when the signal has stopped it. Rejects with the reason if anything else did. */
  ended: Promise<void>;
}

/** Runs `ridge analyze --gui` on the folders, the first of several as the baseline. */
export function startServer(program: string, folders: string[], signal: AbortSignal): Server {
  const paths = folders.flatMap((folder) => ["--path", folder]);
  const child = spawn(program, ["analyze", "--gui", "--random-port", "--quiet", ...paths], {
    stdio: ["ignore", "pipe", "pipe"],
    signal,
  });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors += text));

  return {
    url: new Promise((resolve) => {
      // A wrapper that loads modules may print lines of its own first.
      createInterface(child.stdout).on("line", (line) => {
        if (line.startsWith("http://127.0.0.1:")) resolve(line);
      });
    }),
    ended: new Promise((resolve, reject) => {
      child.on("error", ({ code }: NodeJS.ErrnoException) => {
        if (signal.aborted) return;
        const cause = code === "ENOENT" ? "was not found" : `cannot be run (${code ?? "error"})`;
        reject(new NotStarted(`'${program}' ${cause}. Install Ridge, or set ridge.path.`));
      });
      child.on("close", (status, killer) => {
        const ending = `'${program}' ended with ${killer ?? `status ${String(status)}`}.`;
        if (signal.aborted) resolve();
        else reject(new Error(errors.trim() || ending));
      });
    }),
  };
}
