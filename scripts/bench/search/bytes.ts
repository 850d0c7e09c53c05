// How many bytes a model reads to find a function, read it and see its callers.
import { statSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../answers/fetch.ts";
import type { Package } from "../answers/packages.ts";
import { grep } from "../answers/rivals.ts";
import { casesOf } from "../answers/score.ts";
import { keyOf, truthOf } from "../answers/truth.ts";
import { withCodegraph } from "../codegraph.ts";
import { ALONE } from "../flags.ts";
import { type Declared, functionsOf } from "../functions/functions.ts";
import type { Scoring } from "../groups.ts";
import { keptFor } from "../kept.ts";
import { percent, total } from "../measure.ts";
import { lacking, served } from "../product.ts";
import { sample } from "../sample.ts";

const FUNCTIONS = 30;

/** Bytes for all the functions. Ours are by question, and absent from a build that lacks one. */
interface Result {
  functions: number;
  ours?: Record<"search" | "show" | "callers", number>;
  rivals: Record<string, number>;
}

const bytesOf = (text: string) => Buffer.byteLength(text);

const askOurs = (root: string, functions: Declared[]) =>
  served(root, async (server) => {
    if (!server.has("search") || !server.has("show")) return undefined;
    const bytes = { search: 0, show: 0, callers: 0 };
    for (const { name, file, line } of functions) {
      bytes.search += bytesOf((await server.ask("search", { words: name })).text);
      for (const question of ["show", "callers"]) {
        const { known, text } = await server.ask(question, { symbol: name, file, line });
        if (known === false) throw new Error(text);
        bytes[question] += bytesOf(text);
      }
    }
    return bytes;
  });

const explore = (root: string, names: string[]) =>
  withCodegraph(root, async ({ ask }) => {
    let bytes = 0;
    for (const name of names) bytes += bytesOf(await ask("explore", name));
    return bytes;
  });

async function measure(each: Package): Promise<Result> {
  const root = fetched(each);
  const called = new Set(casesOf(await truthOf(each)).map(({ target }) => keyOf(target)));
  const functions = sample(
    (await functionsOf(each)).filter((one) => called.has(keyOf(one))),
    FUNCTIONS,
    keyOf,
  );
  const names = functions.map(({ name }) => name);
  const rivals = {
    "grep with a read": total(
      functions,
      ({ name, file }) => bytesOf(grep(root, name)) + statSync(join(root, file)).size,
    ),
    ...(!ALONE && {
      "codegraph explore": await keptFor(`search/${each.name}.explore`, names, () => explore(root, names)),
    }),
  };
  return { functions: functions.length, ours: await askOurs(root, functions), rivals };
}

function describe(results: Result[]): string {
  const functions = total(results, (result) => result.functions);
  const each = (bytes: number) => `${(bytes / functions / 1000).toFixed(1)} KB`;
  const questions = Object.keys(results[0].ours ?? {}).map((name) => ({
    name,
    bytes: total(results, ({ ours }) => ours[name]),
  }));
  const ours = total(questions, ({ bytes }) => bytes);
  const rivals = Object.keys(results[0].rivals).map((tool) => {
    const bytes = total(results, (result) => result.rivals[tool]);
    return `${tool} ${each(bytes)}${ours ? `, of which ours is ${percent(ours, bytes)}` : ""}`;
  });
  const parts = questions.map(({ name, bytes }) => `${name} ${each(bytes)}`).join(", ");
  return [
    `${functions} functions`,
    ours ? `ours ${each(ours)} each (${parts})` : lacking("search` or `show"),
    ...rivals,
  ].join("; ");
}

export const BYTES: Scoring<Package, Result> = { title: "bytes to find, read and see callers", measure, describe };
