// pi-cgc: the same machine as in Pi, run for one command.
import { createInterface } from "node:readline/promises";
import type { LastAction, Policy } from "../../machines/context.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Status } from "../../machines/status.ts";
import manifest from "../../package.json" with { type: "json" };
import { type LoadedSettings, loadSettings, policyOf } from "../config/load.ts";
import type { Settings } from "../config/table.ts";
import { doctorReport, examine } from "../hud/doctor.ts";
import { lookOf } from "../hud/look.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import { rebuildQuestion } from "../hud/rebuild-question.ts";
import { statusReport } from "../hud/status-report.ts";
import { plain } from "../hud/text.ts";
import { serveMcp } from "../mcp/server.ts";
import { findUserServer } from "../mcp/user-config.ts";
import { startSession } from "../session/session.ts";
import type { Work } from "../session/work.ts";
import { HELP, type Invocation, parseArguments } from "./arguments.ts";
import { printable, statusJson } from "./json.ts";
import { showProgress } from "./progress.ts";

interface Host extends Pick<NodeJS.Process, "stdin" | "stdout" | "stderr" | "env"> {
  cwd: string;
  /** Aborts when the process is told to end. */
  signal: AbortSignal;
  makeWork(options: { cwd: string; env: NodeJS.ProcessEnv; settings: Settings }): Work;
}

const EXIT = { clean: 0, notClean: 1, wrongCall: 2 };

const print = (stream: NodeJS.WritableStream, text: string) => void stream.write(`${text}\n`);
const canAsk = ({ stdin, stderr }: Host) => stdin.isTTY && stderr.isTTY;

async function askOnTerminal({ stdin, stderr }: Host, question: string, signal: AbortSignal): Promise<boolean> {
  // Not in raw mode, so that ctrl+c stays a signal.
  const lines = createInterface({ input: stdin, terminal: false, signal });
  stderr.write(`${question} [y/N] `);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

async function confirm(host: Host, { yes }: Invocation, plan: RebuildPlan, signal: AbortSignal): Promise<boolean> {
  const { title, text } = rebuildQuestion(plan);
  // The machine has only just entered the question: let the progress line go first.
  await Promise.resolve();
  print(host.stderr, text);
  return yes || (canAsk(host) && askOnTerminal(host, title, signal));
}

async function serve(host: Host, { values }: LoadedSettings): Promise<number> {
  const work = host.makeWork({ cwd: host.cwd, env: host.env, settings: values });
  const session = startSession({ work, policy: policyOf(values), watch: true, confirm: async () => false });
  try {
    await Promise.race([serveMcp(session, host.stdin, host.stdout), session.until(() => false, host.signal)]);
  } finally {
    await session.stop();
  }
  return EXIT.clean;
}

/** Runs the machine until it has settled. `asked` is how the run that was asked for ended. */
async function settle(host: Host, invocation: Invocation, { values }: LoadedSettings) {
  const { command } = invocation;
  const request = command === "index" || command === "sync" || command === "rebuild" ? command : undefined;
  // An edit that lands during an index or a sync means another sync. Nothing else starts by itself.
  const autoSync = command === "index" || command === "sync";
  const policy: Policy = { ...policyOf(values), autoCreate: false, syncOnStart: false, autoSync };
  const session = startSession({
    work: host.makeWork({ cwd: host.cwd, env: host.env, settings: values }),
    policy,
    request,
    watch: false,
    confirm: (plan, signal) => confirm(host, invocation, plan, signal),
  });

  let asked: LastAction | undefined;
  session.subscribe(({ lastAction }) => {
    if (lastAction?.by === "command") asked = lastAction;
  });
  const endProgress = host.stderr.isTTY ? showProgress(session, host.stderr, lookOf(values, host.env)) : undefined;
  const status = await session.until(({ settled, commandPending }) => settled && !commandPending, host.signal);
  endProgress?.();
  await session.stop();
  return { status, asked };
}

function report(host: Host, { command, json }: Invocation, settings: LoadedSettings, status: Status): string {
  if (command !== "doctor") return json ? printable(statusJson(status)) : statusReport(status, "pi-cgc");
  // The project's mcp.json is only named here, never run, so it needs no trust.
  const userServer = findUserServer({ cwd: host.cwd, env: host.env, trusted: true });
  const checks = examine({ status, caller: "pi-cgc", settings, userServer });
  return json ? printable({ ...statusJson(status), checks }) : doctorReport(checks);
}

async function perform(host: Host, invocation: Invocation): Promise<number> {
  const settings = loadSettings(host);
  if (invocation.command !== "doctor") {
    for (const warning of settings.warnings) print(host.stderr, `pi-cgc: ${plain(warning)}`);
  }
  if (invocation.command === "mcp") return serve(host, settings);

  const { status, asked } = await settle(host, invocation, settings);
  if (!status.settled) {
    print(host.stderr, "pi-cgc: stopped. A sync resumes whatever was left unfinished.");
    return EXIT.notClean;
  }
  if (asked?.outcome === "declined" && !canAsk(host)) {
    print(host.stderr, "pi-cgc: there is no terminal to ask on, so nothing was changed. To rebuild, add --yes.");
    return EXIT.wrongCall;
  }
  print(host.stdout, asked ? outcomeNotice(asked, status, "pi-cgc").text : report(host, invocation, settings, status));
  return status.state === "clean" ? EXIT.clean : EXIT.notClean;
}

/** Resolves with the exit code. */
export async function runCli(args: string[], host: Host): Promise<number> {
  let invocation: Invocation;
  try {
    invocation = parseArguments(args);
  } catch (error) {
    print(host.stderr, `pi-cgc: ${plain((error as Error).message)}. See pi-cgc --help.`);
    return EXIT.wrongCall;
  }
  if (invocation.command !== "help" && invocation.command !== "version") return perform(host, invocation);
  print(host.stdout, invocation.command === "help" ? HELP : manifest.version);
  return EXIT.clean;
}
