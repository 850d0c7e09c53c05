// Which files of C and C++ are tests, and what runs without being named.
import { type Entity, holderOf } from "../../binding/entity.ts";
import type { Testing } from "../../binding/language.ts";
import { stemOf } from "../../binding/paths.ts";
import { headerOf } from "../cpp/signatures.ts";
import { wordSet } from "../shared/words.ts";
import { mayTake } from "./arguments.ts";
import { directIncludes, isSource } from "./includes.ts";
import { definitionsOf } from "./linkage.ts";

const MAY_HAVE_TEST_MACRO = /(?:TEST|SCENARIO|\bTest)\w*\s*\(/;
/** How Unity, CMocka and Qt run a plain function as a test. */
const RUNS_TESTS = /\b(?:RUN_TEST|cmocka_unit_test\w*|QTEST_\w*MAIN)\s*\(/;
const HAS_MAIN = /\bmain\s*\([^;{]*\)\s*\{/;
const IN_TEST_FOLDER = /(?:^|\/)(?:(?:unit_?-?)?tests?|testing|testsuite|regress|t)\//i;
const TEST_NAME = /(?:^|[-_])(?:(?:unit)?tests?|tst|spec)(?:[-_\d]|$)|^Test[A-Z]|[a-z\d]Tests?$/;
/** The language calls these for a loop or a structured binding, and a test runner before and after a test. */
const IMPLICIT_METHODS = wordSet(`begin end get SetUp TearDown SetUpTestSuite TearDownTestSuite SetUpTestCase
  TearDownTestCase`);
const IMPLICIT_FUNCTIONS = wordSet("setUp tearDown suiteSetUp suiteTearDown begin end swap PrintTo");

function isImplicit(definition: Entity): boolean {
  const { name, file, kind, range: [start] = [0], at } = definition;
  if (/^(?:~|operator\b)/.test(name)) return true;
  // One that takes a single argument also converts.
  if (kind === "constructor") return mayTake(definition, 1) && !/\bexplicit\b/.test(headerOf(definition));
  // A library may pick a specialisation, as it does that of `std::hash`.
  if (kind === "class") return /^template\s*<\s*>/.test(headerOf(definition));
  if (holderOf(definition)) return kind === "method" && IMPLICIT_METHODS.has(name);
  const attributes = file.text.slice(Math.max(0, start - 60), at).replace(/^[\s\S]*[;}]/, "");
  return kind === "function" && (IMPLICIT_FUNCTIONS.has(name) || /\(\s*_*(?:con|de)structor/.test(attributes));
}

export const testing: Testing = {
  isTestFile(file, { project }) {
    const { path, text } = file;
    if (!isSource(file)) return false;
    if (MAY_HAVE_TEST_MACRO.test(text) && file.entities.some(({ test }) => test)) return true;
    const isNamedSo = TEST_NAME.test(stemOf(path));
    if (RUNS_TESTS.test(text) || HAS_MAIN.test(text))
      return isNamedSo || IN_TEST_FOLDER.test(path) || RUNS_TESTS.test(text);
    // Its `main` is generated or shared. A file that has a header of its own only serves tests.
    return isNamedSo && !directIncludes(file, project).some((header) => stemOf(header.path) === stemOf(path));
  },

  // Whoever includes a header may use its operators, wherever those are defined.
  loads(file, binder) {
    const implicit = file.entities.filter((each) => each.overload && !holderOf(each) && isImplicit(each));
    const definitions = implicit.flatMap((each) => definitionsOf(each, binder) ?? []);
    return [...directIncludes(file, binder.project), ...definitions.map((each) => each.file)];
  },

  isImplicit,
  makesByType: true,
};
