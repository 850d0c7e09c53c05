// Parts `questions` and `questions-large`: how long a question takes on Django, against `git grep`,
// `codegraph callers` and a first index. Facts are made when a question first needs them, so each name is timed twice:
// at its first asking, in a cache that other names have begun to fill, and again, which is what "warm" means.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { openAnswers } from "../../../src/session/answers.ts";
import { commitAll } from "../../../test/support/edits.ts";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { codegraphIn } from "../codegraph.ts";
import { succeeding } from "../corpus.ts";
import { ALONE } from "../flags.ts";
import { inTurns, type Row, ratio, repeated, spread, timed } from "../measure.ts";
import { cacheSize, piCgc, type Server, withSandbox, withServer } from "../product.ts";
import type { Tree } from "../projects.ts";

/** From a few uses to thousands. Each is new to the server when it is first timed. */
export const NAMES = [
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
/** Asked before the others, so that none of them pays for listing the project. */
const FIRST_NAME = "urlize";
const EDITED = "django/db/models/query.py";

type Say = (what: string, result: string) => void;

const forEachName = async (work: (name: string) => Promise<unknown>) => (await inTurns(NAMES, work))[0];

async function askKnown(server: Server, symbol: string, question = "callers"): Promise<void> {
  const { known, text } = await server.ask(question, { symbol });
  if (!known) throw new Error(text);
}

async function servedFromNoCache(server: Server, say: Say): Promise<void> {
  await askKnown(server, FIRST_NAME);
  say("served `callers`, a name's first asking", spread(await forEachName((name) => askKnown(server, name))));
}

async function servedWarm(server: Server, sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const ask = (name: string) => askKnown(server, name);
  await ask(FIRST_NAME);
  const [ours, grep] = await inTurns(NAMES, ask, (name) => sandbox.exec("git", ["grep", "-nw", name], root));
  say("`git grep -nw`", spread(grep));
  say("served `callers`, warm", `${spread(ours)}: ${ratio(ours, grep)} times as long`);
  const edited = await forEachName((name) => {
    appendFileSync(join(root, EDITED), `${name}()\n`);
    return ask(name);
  });
  say("served `callers`, just after an edit", spread(edited));
  for (const when of ["a name's first asking", "warm"])
    say(`served \`impact\`, ${when}`, spread(await forEachName((name) => askKnown(server, name, "impact"))));
}

async function fromShell(sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const ours = (name: string) => succeeding(piCgc(sandbox, root, "callers", name));
  say("`pi-cgc callers`, a name's first asking", spread(await forEachName(ours)));
  if (ALONE) return say("`pi-cgc callers`, warm", spread(await forEachName(ours)));
  const codegraph = await codegraphIn(sandbox, await worktreeOf(sandbox, root, "for-codegraph"));
  say("`codegraph init`", spread([await timed(() => codegraph("init"))]));
  const [own, theirs] = await inTurns(NAMES, ours, (name) => codegraph("callers", name));
  say("`codegraph callers`", spread(theirs));
  say("`pi-cgc callers`, warm", `${spread(own)}: ${ratio(own, theirs)} times as long`);
}

async function worktreeOf(sandbox: Sandbox, root: string, name: string): Promise<string> {
  const folder = join(sandbox.folder, name);
  await succeeding(sandbox.exec("git", ["worktree", "add", "--detach", folder], root));
  return folder;
}

/** Always of this checkout, whatever `--build` says. It has a HOME of its own, since two builds may not share a cache. */
async function eventLoop(sandbox: Sandbox, root: string, say: Say): Promise<void> {
  const answers = openAnswers({ root, env: sandbox.env, maxFileBytes: 10_000_000, followLinks: false });
  await answers.ask({ question: "callers", symbol: FIRST_NAME });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  for (const symbol of NAMES) await answers.ask({ question: "callers", symbol });
  delay.disable();
  await answers.close();
  say("longest hold of the asker's event loop", spread([delay.max / 1e6]));
}

export const benchQuestions = (tree: Tree, report: (row: Row) => void) =>
  withSandbox(async (sandbox) => {
    const say: Say = (what, result) => report({ measure: `${tree.name}: ${what}`, result });
    const root = join(sandbox.folder, "django");
    const firstQuestion = (folder: string) => timed(() => succeeding(piCgc(sandbox, folder, "callers", FIRST_NAME)));
    await tree.copyTo(root);
    commitAll(root);
    say("the first question, with no cache", spread([await firstQuestion(root)]));
    const inWorktree = await repeated(3, async (at) => firstQuestion(await worktreeOf(sandbox, root, `tree${at}`)));
    say("the first question in a new worktree", spread(inWorktree));
    if (existsSync(join(sandbox.home, ".codegraphcontext/global/db"))) throw new Error("A question made a graph.");
    await fromShell(sandbox, root, say);
    await withSandbox((empty) => eventLoop(empty, root, say));
    await withSandbox((empty) => withServer(empty, root, (server) => servedFromNoCache(server, say)));
    await withServer(sandbox, root, (server) => servedWarm(server, sandbox, root, say));
    say("the cache on disk, after all these", `${Math.round(cacheSize(sandbox) / 1e6)} MB`);
    if (ALONE) return;
    const index = [await timed(() => succeeding(piCgc(sandbox, root, "index")))];
    say(
      "`pi-cgc index`",
      `${spread(index)}: a new worktree's first question takes ${ratio(inWorktree, index)} of that`,
    );
  });
