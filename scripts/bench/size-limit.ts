// The largest project that gets a first index, and the refusal of one that is larger.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/config/load.ts";
import { FILES_PER_SOURCE } from "../../src/workspace/scan.ts";
import { createSandbox } from "../../test/support/sandbox.ts";
import { succeeding } from "./corpus.ts";
import { oneFileEdits } from "./edits.ts";
import { type Row, spread, timed } from "./measure.ts";
import { peakMemory } from "./memory.ts";
import { filesIn, HOMEASSISTANT } from "./projects.ts";
import { residentSession } from "./resident.ts";

export async function benchSizeLimit(report: (row: Row) => void): Promise<void> {
  const sandbox = createSandbox({ backend: "falkordb", env: { PYTHONSAFEPATH: "1" } });
  const root = join(sandbox.folder, "app");
  const limit = loadSettings({ cwd: sandbox.folder, env: sandbox.env }).values["index.maxSourceFiles"];
  const say = (what: string, result: string) => report({ measure: `${limit} source files: ${what}`, result });
  try {
    for (const folder of [root, join(root, "second")]) await HOMEASSISTANT.copyTo(folder);
    const { sources, others } = Object.groupBy(filesIn(root), (path) => (path.endsWith(".py") ? "sources" : "others"));
    const excess = [...sources.slice(limit + 1), ...others.slice(limit * (FILES_PER_SOURCE - 1) - 1)];
    for (const path of excess) rmSync(join(root, path));

    const refusal = await timed(async () => {
      const { stdout, stderr } = await sandbox.piCgc(["index"], root);
      if (!(stdout + stderr).includes("source files")) throw new Error(`It was not refused: ${stdout}${stderr}`);
    });
    say("the refusal of one more", spread([refusal]));
    rmSync(join(root, sources[limit]));

    let index = 0;
    const memory = await peakMemory(sandbox, async () => {
      index = await timed(() => succeeding(sandbox.piCgc(["index"], root)));
    });
    say("first index", `${spread([index])}, in ${memory}`);

    const session = await residentSession(sandbox, root);
    const syncs: number[] = [];
    const syncMemory = await peakMemory(sandbox, async () => {
      for (const edit of oneFileEdits(HOMEASSISTANT)) {
        edit.prepare?.(root);
        edit.apply(root, 0);
        syncs.push(await session.sync());
      }
    });
    await session.stop();
    say("each kind of edit to one file", `${spread(syncs)}, in ${syncMemory}`);
  } finally {
    await sandbox.dispose();
  }
}
