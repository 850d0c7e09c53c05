// A first index and every kind of sync on one project, beside codegraph on a copy that gets the same edits.
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import type { Backend } from "../../test/support/sandbox.ts";
import { codegraphIn, isCodegraph } from "./codegraph.ts";
import { crowdedSandbox, succeeding } from "./corpus.ts";
import { bodyEdit, branchSwitch, type Edit, oneFileEdits } from "./edits.ts";
import { audited, comparedWithCgc } from "./exactness.ts";
import { type Row, ratio, spread, timed } from "./measure.ts";
import { peakMemory } from "./memory.ts";
import type { Project } from "./projects.ts";
import { residentSession } from "./resident.ts";

const ROUNDS = 5;
/** For tuning: leaves out codegraph. */
const ALONE = process.argv.includes("--alone");
/** The check at the end. Plain `cgc index` takes many minutes, and 18 GB on homeassistant. */
const CHECKS = { "--against-cgc": comparedWithCgc, "--audit": audited };

export async function benchProject(project: Project, backend: Backend, report: (row: Row) => void) {
  const say = (what: string, result: string) => report({ measure: `${project.name}, ${backend}: ${what}`, result });
  const sandbox = await crowdedSandbox(backend);
  const [root, copy] = [join(sandbox.folder, "app"), join(sandbox.folder, "copy")];
  const roots = ALONE ? [root] : [root, copy];
  const codegraph = ALONE ? undefined : await codegraphIn(sandbox, copy);
  const piCgc = (command: string) => succeeding(sandbox.piCgc([command], root));

  function compare(what: string, ours: number[], theirs: number[]): void {
    const beside = codegraph ? `; codegraph ${spread(theirs)}; ratio ${ratio(ours, theirs)}` : "";
    say(what, spread(ours) + beside);
  }

  async function measure(edit: Edit, sync: () => Promise<number>, rounds = ROUNDS): Promise<void> {
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      if (edit.prepare) {
        for (const folder of roots) edit.prepare(folder);
        await Promise.all([sync(), codegraph?.("sync")]);
      }
      for (const folder of roots) edit.apply(folder, round);
      // As between two edits of an agent's: long enough for the bridge to let go of the database.
      const rested = pause(1.5 * BRIDGE_TIMES.release);
      theirs.push(await timed(() => codegraph?.("sync")));
      await rested;
      ours.push(await sync());
    }
    compare(edit.name, ours, theirs);
  }

  try {
    for (const folder of roots) await project.copyTo(folder);
    const [ours, theirs]: [number[], number[]] = [[], []];
    const theirMemory = await peakMemory(sandbox, async () => theirs.push(await timed(() => codegraph?.("init"))));
    const memory = await peakMemory(sandbox, async () => ours.push(await timed(() => piCgc("index"))));
    compare("first index", ours, theirs);
    say("its peak memory", memory + (codegraph ? `; codegraph ${theirMemory}` : ""));

    const session = await residentSession(sandbox, root);
    const syncs = async () => {
      await measure(bodyEdit("a session's first edit", project, project.ordinary), session.sync, 1);
      for (const edit of oneFileEdits(project)) await measure(edit, session.sync);
      await measure(bodyEdit("a line in the hub", project, project.hub), session.sync);
      await measure(branchSwitch(project), session.sync, 1);
    };
    const syncMemory = await peakMemory(sandbox, syncs, (command) => !isCodegraph(command));
    await session.stop();
    say("peak memory of those syncs", syncMemory);

    const added = oneFileEdits(project).find(({ name }) => name === "a file added") as Edit;
    const cold: Edit = { name: "a file added, from cold", apply: (at, round) => added.apply(at, ROUNDS + round) };
    await measure(cold, async () => {
      while (sandbox.processes().length > 0) await pause(100);
      return timed(() => piCgc("sync"));
    });
    for (const [flag, check] of Object.entries(CHECKS))
      if (process.argv.includes(flag)) say("after all those syncs", await check(sandbox, root));
  } finally {
    await sandbox.dispose();
  }
}
