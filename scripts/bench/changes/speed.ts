// Part `changes-time`: how long a served `changes` takes on Django, just after an edit of one file, against
// `git status`. Each sample is a new edit of the committed file, and the two take turns. The first of each kind is
// reported apart, since it may have to parse what the others find in the cache.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../../../test/support/edits.ts";
import { succeeding } from "../corpus.ts";
import { inTurns, type Row, ratio, spread, timed } from "../measure.ts";
import { lacking, withSandbox, withServer } from "../product.ts";
import { DJANGO, type Tree } from "../projects.ts";

const ROUNDS = [...Array(11).keys()];
const { ordinary, hub } = DJANGO;

/** Each puts a suffix after a text in a file. */
const EDITS = {
  "a line in a function": { ...ordinary, suffix: (round: number) => `; x = x or ${round}` },
  "a function renamed": { ...ordinary, anchor: ordinary.definition, suffix: (round: number) => `_${round}` },
  "a line in the central file": { ...hub, suffix: (round: number) => `; self.round = ${round}` },
};

export const benchChangesTime = (tree: Tree, report: (row: Row) => void) =>
  withSandbox(async (sandbox) => {
    const say = (what: string, result: string) =>
      report({ measure: `${tree.name}: served \`changes\`, ${what}`, result });
    const root = join(sandbox.folder, "django");
    await tree.copyTo(root);
    commitAll(root);
    const status = () => succeeding(sandbox.exec("git", ["status", "--porcelain"], root));

    await withServer(sandbox, root, async (server) => {
      if (!server.has("changes")) return say("any edit", lacking("changes"));
      async function ask(): Promise<void> {
        const { changed, text } = await server.ask("changes", {});
        if (changed.length === 0) throw new Error(`The edit was not seen: ${text}`);
      }
      for (const [what, { file, anchor, suffix }] of Object.entries(EDITS)) {
        const original = readFileSync(join(root, file), "utf8");
        const edit = (round: number) =>
          writeFileSync(join(root, file), original.replace(anchor, anchor + suffix(round)));
        edit(ROUNDS.length);
        const first = await timed(ask);
        const [, ours, git] = await inTurns(ROUNDS, edit, ask, status);
        const against = `${ratio(ours, git)} times \`git status\`, ${spread(git)}`;
        say(what, `${spread(ours)}: ${against}; the first time ${spread([first])}`);
        writeFileSync(join(root, file), original);
      }
    });
  });
