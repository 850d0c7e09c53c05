// Takes a project from one release to a later one, a file and a sync at a time.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "../../test/support/sandbox.ts";
import { succeeding } from "./corpus.ts";
import { comparedWithCgc } from "./exactness.ts";
import { type Row, spread } from "./measure.ts";
import { filesIn, release } from "./projects.ts";
import { residentSession } from "./resident.ts";

export async function benchReplay(from: string, to: string, report: (row: Row) => void): Promise<void> {
  const [older, newer] = [await release(from), await release(to)];
  const content = (file: string) => (existsSync(file) ? readFileSync(file, "latin1") : undefined);
  const changed = [...new Set([...filesIn(older), ...filesIn(newer)])].filter(
    (path) => /\.(py|[jt]s)$/.test(path) && content(join(older, path)) !== content(join(newer, path)),
  );
  const sandbox = createSandbox();
  try {
    const root = join(sandbox.folder, "app");
    cpSync(older, root, { recursive: true });
    await succeeding(sandbox.piCgc(["index"], root));
    const session = await residentSession(sandbox, root);
    const times = [];
    for (const path of changed) {
      if (existsSync(join(newer, path))) cpSync(join(newer, path), join(root, path));
      else rmSync(join(root, path));
      times.push(await session.sync());
    }
    await session.stop();
    const slow = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.9)] ?? 0;
    const result = `${spread(times)}, 90th percentile ${slow.toFixed(0)} ms; ${await comparedWithCgc(sandbox, root)}`;
    report({ measure: `${from} to ${to}, file by file`, result });
  } finally {
    await sandbox.dispose();
  }
}
