// Real Pi in a sandbox: in a real terminal, in RPC mode and in print mode.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Env, run, start } from "./run.ts";
import { repository, type Sandbox, writeFiles } from "./sandbox.ts";
import type { Step } from "./scripted-model.ts";
import { until } from "./until.ts";

export interface PiOptions {
  /** False leaves our extension out; a path loads that file in its place. */
  extension?: boolean | string;
  /** What the model says and does, a step for each request. Without it there is no model. */
  script?: Step[];
  /** The command line of another host than the pinned Pi. */
  host?: [program: string, ...args: string[]];
  args?: string[];
  env?: Env;
}

export const PI = join(repository, "node_modules/.bin/pi");

/** The complete lines only: the writer may be in the middle of the last. */
export const jsonLines = (text: string) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

function prepare(sandbox: Sandbox, { extension = true, script, host, args = [], env }: PiOptions) {
  const [runtime, ...entry] = host ?? [process.execPath, PI];
  const folder = mkdtempSync(join(sandbox.folder, "pi-"));
  writeFiles(folder, { "script.json": JSON.stringify(script ?? []), "requests.jsonl": "", "results.jsonl": "" });
  const recorded = (name: string) => jsonLines(readFileSync(join(folder, name), "utf8"));
  return {
    folder,
    runtime,
    argv: [
      ...entry,
      ...(extension ? ["-e", extension === true ? join(repository, "dist/extension.js") : extension] : []),
      ...(script ? ["-e", join(repository, "test/support/scripted-model.ts"), "--model", "faux/m"] : []),
      ...args,
    ],
    env: { ...sandbox.env, SCRIPTED_MODEL: folder, ...env },
    model: {
      /** Each request exactly as the model got it. Messages carry a `timestamp`. */
      requests: () => recorded("requests.jsonl"),
      toolResults: () => recorded("results.jsonl"),
    },
  };
}

/** Runs one prompt to its end. */
export async function piPrint(sandbox: Sandbox, cwd: string, prompt: string, options: PiOptions = {}) {
  const { runtime, argv, env, model } = prepare(sandbox, options);
  return { ...(await run(runtime, [...argv, "--print", prompt], { cwd, env })), ...model };
}

export function piRpc(sandbox: Sandbox, cwd: string, options: PiOptions = {}) {
  const { runtime, argv, env, model } = prepare(sandbox, options);
  const { child, output, ended } = start(runtime, [...argv, "--mode", "rpc"], { cwd, env });
  const records = () => jsonLines(output.stdout);
  const send = (record: object) => void child.stdin.write(`${JSON.stringify(record)}\n`);
  let requests = 0;

  /** The first record that matches, of those from position `from` on. */
  const waitFor = (matches: (record: ReturnType<typeof records>[number]) => unknown, from = 0) =>
    until(() => records().slice(from).find(matches), { explain: () => output.stdout.slice(-4000) + output.stderr });

  function request(command: object) {
    const id = `request-${++requests}`;
    send({ id, ...command });
    return waitFor((record) => record.type === "response" && record.id === id);
  }

  return {
    ...model,
    child,
    ended,
    records,
    send,
    waitFor,
    request,
    /** Resolves when a command has been handled, or the agent has settled. */
    async prompt(message: string): Promise<void> {
      const from = records().length;
      const response = await request({ type: "prompt", message });
      if (!response.success) throw new Error(`Pi refused the prompt: ${response.error}`);
      if (response.data.disposition !== "handled") await waitFor(({ type }) => type === "agent_settled", from);
    },
    quit() {
      child.stdin.end();
      return ended;
    },
  };
}

export function piTerminal(
  sandbox: Sandbox,
  cwd: string,
  options: PiOptions & { columns?: number; rows?: number } = {},
) {
  const { folder, runtime, argv, env, model } = prepare(sandbox, options);
  const { columns = 120, rows = 40 } = options;
  const socket = join(folder, "tmux");

  function tmux(...args: string[]): string {
    const { error, status, stdout, stderr } = spawnSync("tmux", ["-u", "-S", socket, ...args], {
      encoding: "utf8",
      env: { PATH: process.env.PATH, LANG: "C.UTF-8" },
    });
    if (error) throw new Error("This test needs tmux. On Debian: sudo apt-get install tmux", { cause: error });
    if (status !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }

  const settings = ["remain-on-exit on", "status off", "extended-keys on", "extended-keys-format csi-u"];
  writeFiles(folder, {
    "tmux.conf": settings.map((setting) => `set -gq ${setting}\n`).join(""),
    // tmux does not always notice that a pane's program has ended, so a shell notes the pid and the exit code.
    "terminal.sh": `sh -c 'echo $$ > "$0.pid"; exec "$@"' "$0" "$@"; echo $? > "$0.code"`,
    "terminal.sh.pid": "",
    "terminal.sh.code": "",
  });
  const variables = Object.entries({ TERM: "xterm-256color", ...env })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${value}`);
  tmux(
    ...["-f", join(folder, "tmux.conf"), "new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "-c", cwd],
    ...["sh", join(folder, "terminal.sh"), "env", "-i", ...variables, runtime, ...argv],
  );
  sandbox.onDispose(() => spawnSync("tmux", ["-S", socket, "kill-server"]));

  const noted = async (name: string) =>
    Number(await until(() => readFileSync(join(folder, `terminal.sh.${name}`), "utf8"), { explain: screen }));
  const screen = ({ colours = false } = {}) => tmux("capture-pane", "-p", ...(colours ? ["-e"] : []));
  const type = (text: string) => void tmux("send-keys", "-l", "--", text);
  /** Keys by tmux's names, such as Enter, Escape, Down or C-c. */
  const press = (...keys: string[]) => void tmux("send-keys", ...keys);

  /** Resolves with the screen once it shows this. */
  const waitFor = (wanted: string | RegExp) =>
    until(
      () => {
        const shown = screen();
        return (typeof wanted === "string" ? shown.includes(wanted) : wanted.test(shown)) && shown;
      },
      { explain: () => `Wanted ${wanted} in:\n${screen()}` },
    ) as Promise<string>;

  return {
    ...model,
    pid: () => noted("pid"),
    screen,
    type,
    press,
    waitFor,
    /** Resolves with the exit code. */
    exited: () => noted("code"),
    /** Types a line, and presses Enter once Pi shows it. */
    async submit(line: string): Promise<void> {
      type(line);
      await waitFor(line);
      press("Enter");
    },
    resize: (newColumns: number, newRows: number) =>
      void tmux("resize-window", "-x", `${newColumns}`, "-y", `${newRows}`),
    /** Ctrl+D on an empty prompt. Resolves with the exit code. */
    quit(): Promise<number> {
      press("C-d");
      return noted("code");
    },
  };
}
