// status, doctor, index, sync and rebuild: the same machine as in Pi, run for one command.
import { existsSync } from "node:fs";
import type { Action, LastAction, Policy } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { storeFolder } from "../answers/store/folder.ts";
import { agentToolsOf } from "../commands/configuration.ts";
import { probeQuestions, runChecks } from "../commands/doctor.ts";
import { policyOf } from "../config/load.ts";
import { doctorReport } from "../hud/doctor.ts";
import { lookOf, UNPAINTED } from "../hud/look.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import { removalQuestion } from "../hud/projects.ts";
import { rebuildQuestion } from "../hud/rebuild-question.ts";
import { statusReport } from "../hud/status-report.ts";
import { printable } from "../hud/text.ts";
import { doChore, projectOptions } from "../session/answers.ts";
import { type Session, startSession } from "../session/session.ts";
import type { Work } from "../session/work.ts";
import { cacheFolder } from "../workspace/cache-folder.ts";
import { type Call, canAsk, confirm, EXIT, print, refuseUnasked } from "./host.ts";
import { runJson, statusJson } from "./json.ts";
import { logProgress, showProgress } from "./progress.ts";
import { workOf } from "./work.ts";

interface Settled {
  session: Session;
  status: Status;
  /** How the run that was asked for ended. */
  asked: LastAction | undefined;
}

export function followProgress({ stderr, env, invocation, configuration }: Call, session: Session, request?: Action) {
  if (invocation.quiet) return undefined;
  if (stderr.isTTY) return showProgress(session, stderr, lookOf(configuration.settings.values, env));
  return request && logProgress(session, stderr);
}

/** Starts the machine for one command. */
export function startFor(call: Call, work: Work, request?: Action): Session {
  // An edit that lands during an index or a sync means another sync. Nothing else starts by itself.
  const autoSync = request === "index" || request === "sync";
  const { values } = call.configuration.settings;
  const policy: Policy = { ...policyOf(values), autoCreate: false, syncOnStart: false, autoSync };
  return startSession({
    work,
    policy,
    request,
    watch: false,
    confirm: (plan, signal) => confirm(call, rebuildQuestion(plan), signal),
    confirmRemoval: (roots, signal) => confirm(call, removalQuestion(roots), signal),
  });
}

/** Runs the machine until it has settled, and stops it once `use` is done. */
export async function whenSettled<Result>(
  call: Call,
  request: Action | undefined,
  use: (settled: Settled) => Result | Promise<Result>,
): Promise<Result> {
  const session = startFor(call, workOf(call), request);
  let asked: LastAction | undefined;
  session.subscribe(({ lastAction }) => {
    if (lastAction?.by === "command") asked = lastAction;
  });
  const endProgress = followProgress(call, session, request);
  if (!request) await probeQuestions(session, call.signal);
  const status = await session.until(({ settled, commandPending }) => settled && !commandPending, call.signal);
  endProgress?.();
  try {
    if (!status.settled) throw new Error("stopped. A sync resumes whatever was left unfinished.");
    return await use({ session, status, asked });
  } finally {
    await session.stop();
  }
}

const exitCodeOf = ({ state }: Status) => (state === "clean" ? EXIT.done : EXIT.notDone);
const withTools = (call: Call, status: Status) => ({ ...status, agentTools: agentToolsOf(call.configuration) });

export function status(call: Call): Promise<number> {
  return whenSettled(call, undefined, (settled) => {
    const found = withTools(call, settled.status);
    print(call.stdout, call.invocation.json ? printable(statusJson(found)) : statusReport(found, "pi-cgc"));
    return exitCodeOf(found);
  });
}

export function doctor(call: Call): Promise<number> {
  const { configuration, signal, invocation } = call;
  return whenSettled(call, undefined, async ({ session, status: found }) => {
    const checks = await runChecks(configuration, {
      session,
      status: withTools(call, found),
      caller: "pi-cgc",
      canServe: true,
      signal,
    });
    const width = call.stdout.isTTY ? call.stdout.columns : 0;
    const json = { ...statusJson(withTools(call, found)), checks };
    print(call.stdout, invocation.json ? printable(json) : doctorReport(checks, UNPAINTED, width));
    return exitCodeOf(found);
  });
}

/** A sync takes a deleted file's text out of the parse cache, so the questions' facts must not keep it either. */
async function dropDeletedFacts({ configuration: { env, settings } }: Call, root: string): Promise<void> {
  if (!existsSync(storeFolder(cacheFolder(env)))) return;
  // The graph does not depend on them, and the next question reports what is wrong.
  await doChore("drop deleted", projectOptions(root, env, settings.values)).catch(() => undefined);
}

export function run(call: Call, action: Action): Promise<number> {
  const { json, quiet, "if-indexed": ifIndexed } = call.invocation;
  return whenSettled(call, action, async ({ session, status: found, asked }) => {
    // Redis saves and stops meanwhile.
    session.send({ type: "SHUTDOWN" });
    if (found.root) await dropDeletedFacts(call, found.root);
    if (asked?.outcome === "declined" && !canAsk(call)) return refuseUnasked(call);
    const excused = ifIndexed && (found.state === "unindexed" || found.reason === "root-refused");
    const code = excused ? EXIT.done : exitCodeOf(found);
    const text = asked ? outcomeNotice(asked, found, "pi-cgc").text : statusReport(found, "pi-cgc");
    if (json)
      print(call.stdout, printable({ ...statusJson(withTools(call, found)), run: asked ? runJson(asked) : null }));
    else if (!quiet && !excused) print(call.stdout, text);
    // How to undo a repair is printed even with --quiet.
    else if (code !== EXIT.done || asked?.movedAside?.length) print(call.stderr, text);
    return code;
  });
}
