// The work of a question grows with the project, and not with its square. It is counted, since time would vary.
import { expect, jest, test } from "@jest/globals";
import { Hierarchy } from "../../src/answers/binding/hierarchy.ts";
import { useProjects } from "./examples.ts";

const { project } = useProjects();

const LANGUAGES = {
  Go: {
    path: "a.go",
    head: "package a\ntype Sailer interface { Sail() }\nfunc all(s Sailer) { s.Sail() }\n",
    each: (at) =>
      `type T${at} struct{}\nfunc (T${at}) Sail() {}\nfunc f${at}(t T${at}, s Sailer) { t.Sail(); s.Sail() }\n`,
  },
  Java: {
    path: "A.java",
    head: "interface Sailer { void Sail(); }\n",
    each: (at) =>
      `class T${at} implements Sailer { public void Sail() {} void f(T${at} t, Sailer s) { t.Sail(); s.Sail(); } }\n`,
  },
};

test.each(Object.entries(LANGUAGES))("%s: many types that implement one method", async (_, { path, head, each }) => {
  async function workFor(types: number, symbol: string) {
    const { ask } = project({ [path]: head + Array.from({ length: types }, (_, at) => each(at)).join("") });
    const spies = (["isSame", "ownerOf", "member"] as const).map((name) => jest.spyOn(Hierarchy.prototype, name));
    const { total } = await ask({ question: "callers", symbol });
    const calls = spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
    jest.restoreAllMocks();
    expect(total).toBeGreaterThanOrEqual(types);
    return calls;
  }
  for (const symbol of ["Sail", "T7.Sail"])
    expect(await workFor(400, symbol)).toBeLessThan(5 * (await workFor(100, symbol)));
});
