// How long a question takes on Django, against `git grep`, `codegraph callers` and a first index.
import { appendFileSync, existsSync, globSync, statSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { openAnswers } from "../../../src/answers/answers.ts";
import { commitAll } from "../../../test/support/edits.ts";
import { createSandbox, repository, type Sandbox } from "../../../test/support/sandbox.ts";
import { succeeding } from "../corpus.ts";
import { type Row, ratio, repeated, spread, timed } from "../measure.ts";
import type { Tree } from "../projects.ts";
import { connect } from "./client.ts";
import { codegraphPackage } from "./rivals.ts";

/** From a few uses to thousands. Each is new to the server when it is first timed. */
const NAMES = [
  "slugify",
  "get_object_or_404",
  "mark_safe",
  "import_string",
  "force_str",
  "get_queryset",
  "full_clean",
  "reverse",
  "as_sql",
  "save",
  "filter",
];
const EDITED = "django/db/models/query.py";
/** For tuning: leaves out codegraph and the first index. */
const ALONE = process.argv.includes("--alone");

type Say = (what: string, result: string) => void;

const forEachName = (work: (name: string) => Promise<unknown>) =>
  repeated(NAMES.length, (at) => timed(() => work(NAMES[at])));

/** Takes turns, so that a busy moment costs both the same. */
async function inTurns(...works: ((name: string) => Promise<unknown>)[]): Promise<number[][]> {
  const samples = works.map(() => []);
  for (const name of NAMES) for (const [at, work] of works.entries()) samples[at].push(await timed(() => work(name)));
  return samples;
}

async function served(sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const server = await connect(sandbox, root, [process.execPath, join(repository, "dist/cli.js"), "mcp"]);
  async function ask(symbol: string, question = "callers") {
    const result = await server.call(question, { symbol });
    if (!result.structuredContent?.known) throw new Error(JSON.stringify(result));
  }
  await ask("urlize");
  const [ours, grep] = await inTurns(ask, (name) => sandbox.exec("git", ["grep", "-nw", name], root));
  say("`git grep -nw`", spread(grep));
  say("served `callers`", `${spread(ours)}: ${ratio(ours, grep)} times as long`);
  const edited = await forEachName((name) => {
    appendFileSync(join(root, EDITED), `${name}()\n`);
    return ask(name);
  });
  say("served `callers`, just after an edit", spread(edited));
  say("served `impact`", spread(await forEachName((name) => ask(name, "impact"))));
  await server.close();
}

async function fromShell(sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const ours = (name: string) => succeeding(sandbox.piCgc(["callers", name], root));
  if (ALONE) return say("`pi-cgc callers`", spread(await forEachName(ours)));
  const copy = await worktreeOf(sandbox, root, "for-codegraph");
  const codegraph = (...args: string[]) =>
    succeeding(sandbox.exec(process.execPath, [join(codegraphPackage(), "npm-shim.js"), ...args], copy));
  say("`codegraph init`", spread([await timed(() => codegraph("init"))]));
  const [own, theirs] = await inTurns(ours, (name) => codegraph("callers", name));
  say("`codegraph callers`", spread(theirs));
  say("`pi-cgc callers`", `${spread(own)}: ${ratio(own, theirs)} times as long`);
}

async function worktreeOf(sandbox: Sandbox, root: string, name: string): Promise<string> {
  const folder = join(sandbox.folder, name);
  await succeeding(sandbox.exec("git", ["worktree", "add", "--detach", folder], root));
  return folder;
}

async function eventLoop(sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const answers = openAnswers({ root, env: sandbox.env });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  for (const symbol of NAMES) await answers.ask({ question: "callers", symbol });
  delay.disable();
  await answers.close();
  say("longest hold of the asker's event loop", spread([delay.max / 1e6]));
}

export async function benchQuestions(tree: Tree, report: (row: Row) => void): Promise<void> {
  const say: Say = (what, result) => report({ measure: `${tree.name}: ${what}`, result });
  const sandbox = createSandbox({ env: { PYTHONSAFEPATH: "1", DO_NOT_TRACK: "1" } });
  const root = join(sandbox.folder, "django");
  const firstQuestion = (folder: string) => timed(() => succeeding(sandbox.piCgc(["callers", "slugify"], folder)));
  try {
    await tree.copyTo(root);
    commitAll(root);
    say("the first question, with no cache", spread([await firstQuestion(root)]));
    const [store] = globSync(join(sandbox.home, ".cache/*/facts/*.sqlite"));
    say("the facts on disk", `${Math.round(statSync(store).size / 1e6)} MB`);
    const inWorktree = await repeated(3, async (at) => firstQuestion(await worktreeOf(sandbox, root, `tree${at}`)));
    say("the first question in a new worktree", spread(inWorktree));
    if (existsSync(join(sandbox.home, ".codegraphcontext/global/db"))) throw new Error("A question made a graph.");
    await fromShell(sandbox, root, say);
    await eventLoop(sandbox, root, say);
    await served(sandbox, root, say);
    if (ALONE) return;
    const index = [await timed(() => succeeding(sandbox.piCgc(["index"], root)))];
    say(
      "`pi-cgc index`",
      `${spread(index)}: a new worktree's first question takes ${ratio(inWorktree, index)} of that`,
    );
  } finally {
    await sandbox.dispose();
  }
}
