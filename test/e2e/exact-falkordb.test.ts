import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createSandbox, writeFiles } from "../support/sandbox.ts";
import { describeExactness } from "./exactness.ts";

describeExactness("falkordb");

test("a root, a folder and a module whose names end in a space, which no index finds, are stored once", async () => {
  const link = (name: string) => `<link rel="stylesheet" href="${name}">\n`;
  const [sandbox, onKuzu] = [createSandbox({ backend: "falkordb" }), createSandbox({ backend: "kuzudb" })];
  // The two databases keep different properties.
  const shapeOf = (lines: string[]) => lines.map((line) => line.replace(/ #\w+$/, "")).sort();
  try {
    const root = sandbox.project("app ", {
      "page.html": link("kept ") + link("dropped "),
      "lib /a.py": "def f(): pass\n",
      "old /b.py": "def g(): pass\n",
    });
    await sandbox.piCgc(["index"], root);
    rmSync(join(root, "old "), { recursive: true });
    // A NUL sends a file through cgc's own writer.
    writeFiles(root, { "page.html": link("kept ").repeat(2), "lib /c.json": "{}", "lib /d.py": "# \0\n" });
    expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
    rmSync(join(root, "lib /d.py"));
    await sandbox.piCgc(["sync"], root);
    expect(await sandbox.status(root)).toMatchObject({ state: "clean" });
    expect(shapeOf(await sandbox.dump(root))).toEqual(shapeOf(await onKuzu.freshDump(root)));
  } finally {
    await Promise.all([sandbox.dispose(), onKuzu.dispose()]);
  }
});
