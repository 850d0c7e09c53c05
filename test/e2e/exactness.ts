// After each of a sequence of changes, the graph is what plain `cgc index` makes of the files in a fresh HOME.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { commitAll, git, replaceIn } from "../support/edits.ts";
import { graphLines } from "../support/graph.ts";
import { type Backend, createSandbox, writeFiles } from "../support/sandbox.ts";
import { createServerSandbox, type ServerBackend } from "../support/servers.ts";

const OTHER = {
  "lonely.rb": "module Lonely\n  def wave\n    1\n  end\nend\n\nmodule Greeting\nend\n",
  "OrderService.java": "public class OrderService {\n  void other() {}\n}\n",
  "counter.h": "class Counter {\n  int other;\n};\n",
};

const STEPS: [string, (root: string) => void][] = [
  [
    "an edit in every language",
    (root) => {
      replaceIn(root, "py/base.py", "class Registry", "LIMIT = 3\n\n\nclass Registry");
      replaceIn(root, "ts/store.ts", "return key.trim();", "const short = key.trim();\n  return short;");
      replaceIn(root, "go/greet.go", 'import "fmt"', '// Greetings.\nimport "fmt"');
      replaceIn(root, "cpp/counter.h", "#pragma once", "#pragma once\n// Counts.");
      replaceIn(root, "ruby/greeting.rb", "module Unused\nend", "");
      replaceIn(root, "core/src/OrderService.java", "@Service", "\n@Service");
      replaceIn(root, "core/src/Order.java", '"orders"', '"purchases"');
      replaceIn(root, "core/src/StockMapper.xml", "FROM stock", "FROM shelf");
      replaceIn(root, "web/pom.xml", "<artifactId>web<", "<artifactId>site<");
      replaceIn(root, "cs/Invoice.cs", "namespace Billing", "\nnamespace Billing");
      replaceIn(root, "android/Clock.kt", "package ", "\npackage ");
      replaceIn(root, "dart/weather.dart", "part ", "\npart ");
      replaceIn(root, "js/cart.js", "  put(item) {", "  put(item) {\n    discount(1);");
      replaceIn(root, "rust/src/engine.rs", "pub trait", "\npub trait");
      replaceIn(root, "php/Mailer.php", "namespace App;", "\nnamespace App;");
    },
  ],
  [
    "a function renamed across files",
    (root) => {
      replaceIn(root, ["py/base.py", "py/main.py", "py/shapes.py"], "helper", "assist");
      replaceIn(root, ["ts/store.ts", "ts/app.ts"], "normalise", "tidy");
      replaceIn(root, ["go/greet.go", "go/animal.go"], "Greet(", "Hail(");
      replaceIn(root, ["cpp/counter.h", "cpp/counter.cpp"], "add(", "raise(");
      replaceIn(root, ["js/cart.js", "js/checkout.js"], "price", "cost");
      replaceIn(root, ["rust/src/engine.rs", "rust/src/main.rs"], "ignite", "kindle");
      replaceIn(root, ["php/Mailer.php", "php/Newsletter.php"], "escape_text", "quote_text");
    },
  ],
  [
    "added files",
    (root) =>
      writeFiles(root, {
        "py/deep/er/square.py":
          "from base import Shape\nimport os\n\n\nclass Square(Shape):\n    def side(self):\n        return measure()\n",
        "ruby/another.rb": "module Greeting\n  def again\n    hello()\n  end\nend\n",
        "notes.md": "# Notes\n",
      }),
  ],
  [
    "a new definition that changes how an untouched file resolves",
    (root) => writeFiles(root, { "py/tools.py": "def measure():\n    return 1\n\n\nclass ValueError:\n    pass\n" }),
  ],
  [
    "deleted files",
    (root) => {
      const gone = [
        "py/deep/er/square.py",
        "ruby/person.rb",
        "ts/plugin.ts",
        "php/Mailer.php",
        "theme/build.gradle",
        "core/src/Order.java",
      ];
      writeFiles(root, Object.fromEntries([...gone, "core/src/StockMapper.xml"].map((path) => [path, null])));
    },
  ],
  [
    "moved files and folders",
    (root) => {
      mkdirSync(join(root, "lib"));
      renameSync(join(root, "py/base.py"), join(root, "lib/base.py"));
      renameSync(join(root, "cpp"), join(root, "lib/native"));
    },
  ],
  [
    "an edit that keeps size and mtime",
    (root) => {
      const times = join(root, "../times");
      execFileSync("touch", ["-r", join(root, "py/shapes.py"), times]);
      replaceIn(root, "py/shapes.py", "Palette", "Pigment");
      execFileSync("touch", ["-r", times, join(root, "py/shapes.py")]);
    },
  ],
  [
    "a revert",
    (root) => {
      git(root, "checkout", "-b", "other");
      commitAll(root);
      git(root, "revert", "--no-edit", "HEAD");
    },
  ],
  ["a checkout of another branch", (root) => void git(root, "checkout", "-b", "third", "other~1")],
];

export function describeExactness(backend: Backend | ServerBackend): void {
  describe(`on ${backend}`, () => {
    const onServer = backend === "neo4j" || backend === "falkordb-remote";
    const served = onServer ? createServerSandbox(backend) : undefined;
    const sandbox = served ?? createSandbox({ env: { DEFAULT_DATABASE: backend } });
    const root = sandbox.project("app", "polyglot");
    sandbox.project("app", "scripts-rust-php");
    // Plain `cgc index` fails on a Spring Data query where the schema is strict, so there is nothing to equal there.
    if (onServer || backend === "falkordb") sandbox.project("app", "spring-data");
    const other = sandbox.project("app2", OTHER);
    let otherGraph: string[];

    /** Shared nodes that only the other project uses are left out, but must all be there. */
    async function expectExact() {
      const [graph, fresh] = await Promise.all([sandbox.readGraph(root), sandbox.freshDump(root)]);
      const theirs = graphLines(graph, other, { onlyRoot: true });
      expect(theirs).toEqual(otherGraph);
      const inOther = (line: string) => line.includes(other) || /Module Lonely/.test(line);
      const expected = fresh.includes("N Module Greeting") ? fresh : [...fresh, "N Module Greeting"].sort();
      expect(graphLines(graph, root).filter((line) => !inOther(line))).toEqual(expected);
    }

    beforeAll(async () => {
      await served?.startServer();
      commitAll(root);
      expect((await sandbox.cgc(["index", "."], other)).code).toBe(0);
      otherGraph = await sandbox.dump(other, { onlyRoot: true });
      expect(otherGraph).toContain("N Module Lonely");
    });
    afterAll(sandbox.dispose);

    test("the first index equals cgc's own, beside another project", async () => {
      expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
      await expectExact();
      expect(existsSync(join(root, ".cgcignore"))).toBe(false);
    });

    test.each(STEPS)("a sync is exact after %s", async (_, change) => {
      change(root);
      expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0, stdout: expect.stringContaining("synced") });
      await expectExact();
    });

    test("a rebuild is exact, and leaves no process", async () => {
      expect(await sandbox.piCgc(["rebuild", "--yes"], root)).toMatchObject({ code: 0 });
      expect(sandbox.processes()).toEqual([]);
      await expectExact();
    });
  });
}
