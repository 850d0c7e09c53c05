import { spawn } from "node:child_process";

export type Env = Record<string, string | undefined>;

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Starts a program and collects its output. `ended` resolves whatever the exit code. */
export function start(program: string, args: string[], options: { cwd: string; env: Env }) {
  const child = spawn(program, args, options);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  // A program may end without reading its input.
  child.stdin.on("error", () => undefined);
  const ended = new Promise<Ran>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
  return { child, output, ended };
}

export function run(program: string, args: string[], options: { cwd: string; env: Env }): Promise<Ran> {
  const { child, ended } = start(program, args, options);
  child.stdin.end();
  return ended;
}
