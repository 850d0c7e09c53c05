// Which code is a test's.

import type { Binder } from "../binding/binder.ts";
import { ownersOf } from "../binding/entity.ts";
import { fileNameOf } from "../binding/paths.ts";
import type { SourceFile } from "../binding/source-file.ts";
import type { Place } from "./hits.ts";

const TEST_PATH =
  /(?:^|\/)(?:tests?|__tests__|__mocks__|specs?|e2e|testdata|[^/]+\.\w*Tests|src\/\w+Test)\/|(?:^|\/)(?:test_[^/]*|tests?|conftest)\.(?:py|rs|[cm]?js)$|[._-](?:test|spec)s?(?:-d)?\.\w+$|[a-z0-9](?:Tests?|IT|Spec)\.(?:java|kt|scala|cs|swift|php)$/;
/** `src/main/java/…/test/` is a library for tests. */
const TEST_LIBRARY = /(?:^|\/)src\/main\//;

/** Tests, and what only serves them. */
export const isTestPath = (path: string) => TEST_PATH.test(path) && !TEST_LIBRARY.test(path);

/** Whether a test runner takes this file, as opposed to a helper that tests use. */
export function isTestFile(file: SourceFile, binder: Binder): boolean {
  const own = file.language.testing?.isTestFile;
  return own ? own(file, binder) : isTestPath(file.path) && /test|spec/i.test(fileNameOf(file.path));
}

export function isInTest({ file, scope }: Pick<Place, "file" | "scope">): boolean {
  return isTestPath(file.path) || (scope !== undefined && ownersOf(file, scope).some(({ test }) => test));
}
