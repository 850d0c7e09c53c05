// What `go test` runs, and what Go and its library call without naming it.
import { holderOf } from "../../binding/entity.ts";
import type { Testing } from "../../binding/language.ts";
import { folderOf } from "../../binding/paths.ts";
import { wordSet } from "../shared/words.ts";
import { filesIn } from "./modules.ts";

/** Methods of the standard library's interfaces, which the project's own types commonly implement. */
export const INTERFACE_METHODS =
  wordSet(`Accept Close Deadline Done Enabled Err Error Flush Format Handle Hijack IsDir Len Less
  Lock MarshalBinary MarshalJSON MarshalText ModTime Mode Name Open Pop Push Read ReadAt ReadByte ReadDir ReadFrom Reset
  RoundTrip Scan Seek ServeHTTP Size Stat String Sum Swap Sys Unlock UnmarshalBinary UnmarshalJSON UnmarshalText Unwrap
  Value Write WriteAt WriteByte WriteHeader WriteString WriteTo`);

const isTest = (path: string) => path.endsWith("_test.go");

export const goTesting: Testing = {
  isTestFile: ({ path, text }) => isTest(path) && /^func (?:Test(?!Main\()|Example|Benchmark|Fuzz)/m.test(text),
  makesByType: true,
  neverOverrides: true,
  fitsByShape: true,

  // A package starts as a whole, and its test files are one program.
  loads(file, binder) {
    const { project } = binder;
    const imported = file.entities
      .flatMap(({ kind, value }) => (kind === "import" ? binder.bind(value, file, "value") : []))
      .flatMap((value) => (value.is === "module" ? filesIn(value.id.replace(/ [^ ]*$/, ""), project) : []));
    const own = filesIn(folderOf(file.path), project).filter(({ path }) => isTest(file.path) || !isTest(path));
    return [...own, ...imported.filter(({ path }) => !isTest(path))];
  },

  isImplicit: (definition) =>
    holderOf(definition)
      ? (INTERFACE_METHODS.has(definition.name) && !(definition.name === "Error" && definition.arity?.[1] !== 0)) ||
        /^(?:Is|As|Set|GoString|LogValue|(?:Unm|M)arshal\w+)$/.test(definition.name)
      : definition.name === "init" || definition.name === "TestMain",
};
