// Part `first-question`: `pi-cgc callers` with no cache at all, in a new HOME for each name.
// The names stand in up to 30 files, most of them in nearly that many, since facts are made for those files first.
// The slowest name is given beside the median. Django and homeassistant are set against `codegraph init`, and Linux
// against `git grep -nw`, with the files in the system's page cache for both. Memory is that of all our processes.
import { join } from "node:path";
import { commitAll } from "../../test/support/edits.ts";
import { codegraphIn } from "./codegraph.ts";
import { succeeding } from "./corpus.ts";
import { ALONE, isPicked, most } from "./flags.ts";
import { linux } from "./linux.ts";
import { type Row, ratio, spread, timed } from "./measure.ts";
import { peakMemory } from "./memory.ts";
import { cacheSize, piCgc, withSandbox } from "./product.ts";
import { output } from "./programs.ts";
import { DJANGO, HOMEASSISTANT, type Tree } from "./projects.ts";

const MOST_FILES = 30;
const NAMES = {
  django: ["get_app_config", "quote", "mark_safe", "force_str", "get_queryset"],
  homeassistant: ["get_url", "try_parse_enum", "async_delay_save", "async_get_integration", "icon_for_battery_level"],
  linux: ["filemap_fault", "sock_create_kern", "kernel_read", "vfs_read", "tcp_retransmit_skb"],
};

interface Asking {
  name: string;
  files: number;
  ms: number;
  grepMs: number;
  /** Such as "0.41 GB". */
  memory: string;
  cacheBytes: number;
}

const firstAsking = (root: string, name: string) =>
  withSandbox(async (sandbox): Promise<Asking> => {
    const files = output("git", ["grep", "-lw", name], root).trim().split("\n").length;
    if (files > MOST_FILES) throw new Error(`${name} stands in ${files} files.`);
    const grepMs = await timed(() => succeeding(sandbox.exec("git", ["grep", "-nw", name], root)));
    let ms = 0;
    const memory = await peakMemory(sandbox, async () => {
      ms = await timed(() => succeeding(piCgc(sandbox, root, "callers", name)));
    });
    return { name, files, ms, grepMs, memory, cacheBytes: cacheSize(sandbox) };
  });

async function askEach(root: string, names: string[]): Promise<Asking[]> {
  const askings = [];
  for (const name of names.slice(0, most(names.length))) askings.push(await firstAsking(root, name));
  return askings;
}

function described(askings: Asking[], rival?: { name: string; samples: number[] }): string {
  const times = askings.map(({ ms }) => ms);
  const slowest = askings.find(({ ms }) => ms === Math.max(...times));
  const ours = `${spread(times)}, slowest for ${slowest.name} in ${slowest.files} files`;
  if (!rival) return ours;
  const ratios = `ratio ${ratio(times, rival.samples)}, slowest ${ratio([slowest.ms], rival.samples)}`;
  return `${ours}; \`${rival.name}\` ${spread(rival.samples)}; ${ratios}`;
}

const againstCodegraph = (tree: Tree, names: string[]) =>
  withSandbox(async (sandbox) => {
    const root = join(sandbox.folder, "project");
    await tree.copyTo(root);
    commitAll(root);
    const askings = await askEach(root, names);
    if (ALONE) return described(askings);
    const codegraph = await codegraphIn(sandbox, root);
    return described(askings, { name: "codegraph init", samples: [await timed(() => codegraph("init"))] });
  });

async function againstGrep(root: string, names: string[]): Promise<string> {
  const askings = await askEach(root, names);
  const memory = Math.max(...askings.map((each) => Number.parseFloat(each.memory)));
  const cache = Math.round(Math.max(...askings.map(({ cacheBytes }) => cacheBytes)) / 1e6);
  const times = described(askings, { name: "git grep", samples: askings.map(({ grepMs }) => grepMs) });
  return `${times}; at most ${memory} GB of memory and ${cache} MB of cache`;
}

export async function benchFirstQuestion(report: (row: Row) => void): Promise<void> {
  const say = (project: string, result: string) => report({ measure: `${project}: the first \`callers\``, result });
  if (isPicked("django")) say(DJANGO.name, await againstCodegraph(DJANGO, NAMES.django));
  if (isPicked("homeassistant")) say(HOMEASSISTANT.name, await againstCodegraph(HOMEASSISTANT, NAMES.homeassistant));
  if (isPicked("linux")) say("Linux 6.1", await againstGrep(linux(), NAMES.linux));
}
