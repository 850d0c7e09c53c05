import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { known, pathsBut, revised } from "../../src/workspace/known-files.ts";

const PATHS = ["a", "b", "c", "d"];
const changes = fc.array(fc.tuple(fc.constantFrom(...PATHS), fc.option(fc.string(), { freq: 2 })));

test("each revision holds what a changed copy would, and leaves the earlier ones as they were", () => {
  const property = fc.property(fc.array(changes), (revisions) => {
    const first = new Map([["a", known("first", "")]]);
    const versions = [{ files: first, copy: new Map(first) }];
    for (const revision of revisions) {
      const { files, copy } = versions.at(-1);
      const next = new Map(revision.map(([path, hash]) => [path, hash === null ? null : known(hash, "")]));
      const changedCopy = new Map([...new Map([...copy, ...next])].filter(([, entry]) => entry));
      versions.push({ files: revised(files, next), copy: changedCopy });
    }
    for (const { files, copy } of versions) {
      expect([files.size, [...files].length, new Map(files)]).toEqual([copy.size, copy.size, copy]);
      for (const path of PATHS) expect(files.get(path)).toBe(copy.get(path));
      expect(pathsBut([...copy.values()].slice(1), files)).toEqual([...copy.keys()].slice(0, 1));
    }
  });
  fc.assert(property, { seed: 1 });
});
