// A first index on both embedded databases and by codegraph, in turns. One sample of each varies by a tenth.
import { join } from "node:path";
import type { Backend } from "../../test/support/sandbox.ts";
import { codegraphIn } from "./codegraph.ts";
import { crowdedSandbox, succeeding } from "./corpus.ts";
import { type Row, ratio, spread, timed } from "./measure.ts";
import type { Project } from "./projects.ts";

const ROUNDS = 5;

export async function benchFirstIndex(project: Project, report: (row: Row) => void) {
  const [falkordb, kuzudb, theirs]: [number[], number[], number[]] = [[], [], []];

  async function sample(backend: Backend, ours: number[]): Promise<void> {
    const sandbox = await crowdedSandbox(backend);
    try {
      const root = join(sandbox.folder, "app");
      await project.copyTo(root);
      ours.push(await timed(() => succeeding(sandbox.piCgc(["index"], root))));
      if (backend !== "falkordb") return;
      const codegraph = await codegraphIn(sandbox, root);
      theirs.push(await timed(() => codegraph("init")));
    } finally {
      await sandbox.dispose();
    }
  }

  for (let round = 0; round < ROUNDS; round++) {
    await sample("falkordb", falkordb);
    await sample("kuzudb", kuzudb);
  }
  const say = (what: string, result: string) => report({ measure: `${project.name}, ${what}: first index`, result });
  say("falkordb", `${spread(falkordb)}; codegraph ${spread(theirs)}; ratio ${ratio(falkordb, theirs)}`);
  say("kuzudb", `${spread(kuzudb)}; ratio to falkordb ${ratio(kuzudb, falkordb)}`);
}
