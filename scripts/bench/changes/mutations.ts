// Edits of one function that break its users, each with the errors that the compiler then finds anew.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../answers/fetch.ts";
import type { Package } from "../answers/packages.ts";
import { casesOf } from "../answers/score.ts";
import { keyOf, truthOf } from "../answers/truth.ts";
import { type Declared, type Edit, editFile, functionsOf, insertion } from "../functions/functions.ts";
import { kept } from "../kept.ts";
import { inCopyOf } from "../programs.ts";
import { sample } from "../sample.ts";
import { type CompilerError, errorsIn } from "./checkers/checkers.ts";

export const KINDS = ["rename", "remove", "parameter"] as const;
const OF_EACH_KIND = 10;

/** It takes a value of any type, so that a call breaks by its number of arguments. */
const PARAMETER = {
  python: "added: object",
  typescript: "added: unknown",
  go: "added interface{}",
  java: "Object added",
};

export interface Mutation {
  kind: (typeof KINDS)[number];
  /** The `keyOf` the function. */
  key: string;
  file: string;
  edit: Edit;
  errors: CompilerError[];
}

function editOf(kind: Mutation["kind"], { language }: Package, each: Declared, source: string): Edit {
  if (kind === "rename") return insertion(each.nameAt + each.name.length, "Renamed");
  if (kind === "remove") return { ...each.whole, text: language === "python" ? "pass" : "" };
  const at = each.parameterAt;
  if (source[at - 1] !== "(") return insertion(at, `, ${PARAMETER[language]}`);
  return insertion(at, /^\s*\)/.test(source.slice(at)) ? PARAMETER[language] : `${PARAMETER[language]}, `);
}

/** Makes the edit, and returns the function that undoes it. */
export function mutate(root: string, { file, edit }: Pick<Mutation, "file" | "edit">): () => void {
  const original = readFileSync(join(root, file));
  editFile(join(root, file), [edit]);
  return () => writeFileSync(join(root, file), original);
}

/** An edit moves lines, so an old error is known by its file and message. */
function newAmong(errors: CompilerError[], old: CompilerError[]): CompilerError[] {
  const identity = ({ file, message }: CompilerError) => `${file}: ${message}`;
  const before = Map.groupBy(old, identity);
  return [...Map.groupBy(errors, identity)].flatMap(([same, now]) => now.slice(before.get(same)?.length ?? 0));
}

/** Those that another file calls. */
async function candidatesIn(each: Package): Promise<Declared[]> {
  const cases = casesOf(await truthOf(each)).filter(
    ({ target, callers }) => callers.size > Number(callers.has(target.file)),
  );
  const called = new Set(cases.map(({ target }) => keyOf(target)));
  return (await functionsOf(each)).filter((one) => called.has(keyOf(one)) && one.parameterAt && !one.isOverloaded);
}

export const mutationsOf = (each: Package) =>
  kept(`changes/${each.name}.mutations`, async () => {
    const chosen = sample(await candidatesIn(each), OF_EACH_KIND * KINDS.length, keyOf);
    const mutations = inCopyOf(fetched(each), (root) => {
      const old = errorsIn(root, each);
      return chosen.map((one, at): Mutation => {
        const [kind, { file }] = [KINDS[at % KINDS.length], one];
        const edit = editOf(kind, each, one, readFileSync(join(root, file), "utf8"));
        const undo = mutate(root, { file, edit });
        const errors = newAmong(errorsIn(root, each), old);
        undo();
        return { kind, key: keyOf(one), file, edit, errors };
      });
    });
    if (mutations.every(({ errors }) => errors.length === 0)) throw new Error(`No edit broke ${each.spec}.`);
    return mutations;
  });
