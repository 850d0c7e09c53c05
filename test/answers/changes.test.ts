// `changes`: what an edit changed and broke.

import { chmodSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { renderAnswer } from "../../src/answers/render/render.ts";
import { commitAll, git } from "../support/edits.ts";
import { writeFiles } from "../support/sandbox.ts";
import { filesOf, useProjects } from "./examples.ts";

const { folder, open, project, repository } = useProjects();
const review = (from, since?: string) => from.ask({ question: "changes", since });
const brokenIn = async (from) =>
  (await review(from)).broken.map(({ file, line, certainty }) => `${file}:${line} ${certainty}`);
const changedIn = async (from, since?: string) =>
  (await review(from, since)).changed.map(({ name, change }) => `${name} ${change}`);

/**
 * In each example, `[old|new]` is the edit, and a file named `-path` or `+path` is deleted or added.
 * `<- sure` and `<- possible` mark the lines that it breaks. No other may be listed.
 */
const EXAMPLES = {
  "Python: a renamed function": `
    --- price.py
    def [with_tax|gross](n): return n
    def total(n): return with_tax(n)  # <- sure
    --- cart.py
    from price import with_tax as taxed  # <- sure
    import price
    taxed(1)  # <- sure
    price.with_tax(1)  # <- sure
    mock.patch("price.with_tax")  # <- possible
    def other(with_tax): return with_tax()`,
  "Python: a rename that was carried through": `
    --- price.py
    def [with_tax|gross](n): return n
    --- cart.py
    from price import [with_tax|gross]
    [with_tax|gross](1)`,
  "Python: what was broken before is not the change's": `
    --- price.py
    def net(n[|, rate=1]): return n
    --- cart.py
    from price import net, never_there
    net()
    never_there()`,
  "Python: a move, with one importer mended and one not": `
    --- price.py
    [def with_tax(n): return n|pass]
    --- +tax.py
    def with_tax(n): return n
    --- a.py
    from [price|tax] import with_tax
    with_tax(1)
    --- b.py
    from price import with_tax  # <- sure`,
  "Python: a move behind a re-export": `
    --- price.py
    [def with_tax(n): return n|from tax import with_tax]
    --- +tax.py
    def with_tax(n): return n
    --- b.py
    from price import with_tax
    with_tax(1)`,
  "Python: a re-export, an import and a name in __all__ that are taken away": `
    --- shop/__init__.py
    [from .price import net|]
    from .price import *
    --- shop/price.py
    __all__ = [["gross"]|[]]
    [import math|]
    def net(): return math.pi  # <- sure
    def gross(): pass
    --- a.py
    from shop import net  # <- sure
    from shop import gross  # <- sure`,
  "Python: a deleted module": `
    --- -price.py
    def net(): pass
    --- a.py
    from price import net  # <- sure
    --- b.py
    import price  # <- sure`,
  "Python: a module that makes up its members": `
    --- price.py
    def [net|__getattr__](name): pass
    --- a.py
    from price import net  # <- possible`,
  "Python: arguments by position and by keyword": `
    --- price.py
    def net(n, [rate=1|tax, *, exact=False]): pass
    class Till:
        def __init__(self[|, drawer]): pass
        def ring(self, n[|, clerk]): pass
    @decorated
    def odd([|n]): pass
    --- a.py
    from price import *
    net(1)  # <- sure
    net(1, 2)
    net(1, rate=2)  # <- sure
    net(*given)
    till = Till()  # <- sure
    till.ring(1)  # <- sure
    Till.ring(till, 1)  # <- sure
    till.ring(1, [|"me"])
    unknown.ring(1)  # <- possible
    odd()  # <- possible`,
  "Python: a new call that does not fit": `
    --- a.py
    def net(n): pass
    [pass|net(1, 2)]  # <- sure
    with pytest.raises(TypeError):
        [pass|net()]  # <- possible`,
  "Python: a method that is gone, inherited, or supplied by a subclass": `
    --- a.py
    class Base:
        def kept(self): pass
    class Till(Base):
        [def kept(self): pass|pass]
        [def ring(self): pass|pass]
        [def hook(self): pass|pass]
        def go(self): self.hook()  # <- possible
    class Fancy(Till):
        def hook(self): pass  # <- possible
    Till().kept()
    Till().ring()  # <- sure
    unknown.ring()  # <- possible`,
  "Python: a class that loses its base": `
    --- a.py
    class Base:
        def ring(self): pass
    class Till[(Base)|]: pass
    Till().ring()  # <- sure`,
  "Python: a file that is half edited proves nothing": `
    --- price.py
    [def net(): pass|def net(: (]
    --- a.py
    import price
    price.other`,
  "TypeScript: an export that is taken away": `
    --- price.ts
    [export |]function net() {}
    [export default |]function gross() {}
    net();
    --- index.ts
    export * from "./price";
    --- a.ts
    import { net } from "./index"; // <- sure
    import whole from "./price"; // <- sure
    net(); // <- sure`,
  "TypeScript: arguments, which JavaScript does not check": `
    --- price.ts
    export function net(n: number[|, rate: number]) {}
    export function gross(n: number[|, rate = 1]) {}
    --- a.ts
    import { gross, net } from "./price";
    net(1); // <- sure
    gross(1);
    --- b.js
    import { net } from "./price";
    net(1); // <- possible`,
  "TypeScript: a type, a field, and an override without its base": `
    --- a.ts
    export interface [Price|Cost] {}
    export class Base { [total|sum] = 0; [ring|sound]() {} }
    --- b.ts
    import { Base, type Price } from "./a"; // <- sure
    class Till extends Base {
      override ring() {} // <- sure
      go() { return this.total; } // <- sure
    }`,
  "TypeScript: parameters that change places, and a method that only an interface still has": `
    --- a.ts
    export function pay([n: number, note?: string|note: string, n?: number]) {}
    export interface Ringer { ring(): void }
    export class Till implements Ringer { [ring() {}|] } // <- possible
    --- b.ts
    import { pay, Till } from "./a";
    pay(1); // <- possible
    const till = new Till(); // <- possible
    till.ring(); // <- possible`,
  "TypeScript: a new use of what is gone, a function's own call, and a parameter that may be void": `
    --- a.ts
    [export function net() {}|]
    export class Old { [call() {}|] }
    export class Bell<T> { ring([value?: T|value: T]) {} }
    export interface Maker { (): void }
    export declare const make: Maker;
    --- b.ts
    import * as a from "./a";
    [|a.net();] // <- sure
    [|a.make.call(null);]
    new a.Bell<void>().ring(); // <- possible`,
  "Java: the library's class in place of one's own, and the label of a case": `
    --- -shop/Consumer.java
    package shop;
    public interface Consumer {}
    --- app/A.java
    package app;
    [|import java.util.function.Consumer;]
    enum Kind { Start }
    class A { [|class Start {}] void go(Kind kind) { switch (kind) { case Start: } } }
    --- app/B.java
    package app;
    class B { [class Start {}|] }`,
  "Java: a call that falls to another overload": `
    --- Till.java
    class Till {
      [void ring(String s) {}|]
      void ring(char c) {}
      void go() { ring("a"); } // <- possible
      void stay() { ring('a'); }
    }`,
  "TypeScript: a deleted file that is imported for its effects": `
    --- -polyfill.ts
    console.log(1);
    --- a.ts
    import "./polyfill"; // <- sure`,
  "Go: a rename, a parameter, and an interface that is no longer met": `
    --- go.mod
    module shop
    --- price/a.go
    package price
    func [Net|net]() {}
    func Gross(n int[|, rate int]) {}
    type Ringer interface { Ring() }
    type Till struct{} // <- possible
    [func (Till) Ring() {}|]
    --- main.go
    package main
    import "shop/price"
    func main() {
      price.Net() // <- sure
      price.Gross(1) // <- sure
      var _ price.Ringer = price.Till{} // <- possible
    }`,
  "Java: overloads, visibility and @Override": `
    --- shop/Till.java
    package shop;
    public class Till {
      public void ring(int n) {}
      [public void ring(int n, int m) {}|]
      [public|private] void open() {}
      public void [close|shut]() {}
      [void own() {}|]
      void go() { own(); } // <- sure
    }
    --- shop/Fancy.java
    package shop;
    class Fancy extends Till {
      @Override public void close() {} // <- sure
      void use(Till till) {
        till.ring(1);
        till.ring(1, 2); // <- sure
        till.open(); // <- sure
        till.toString();
      }
    }`,
  "Java: overrides of a library's methods": `
    --- shop/Till.java
    package shop;
    class Till implements java.util.Iterator<String> { // <- possible
      @Override public String next([|int skip]) { return ""; } // <- possible
      [@Override public boolean hasNext() { return true; }|]
      @Override public [|final] void remove() {}
    }
    --- shop/Coin.java
    package shop;
    class Coin {
      @Override public String [toString|describe]() { return ""; } // <- possible
    }
    --- shop/Note.java
    package shop;
    class Note {
      [@Override public String toString() { return ""; }|]
    }`,
  "Java: a constructor that the compiler supplies again": `
    --- shop/Till.java
    package shop;
    class Till {
      [Till() {}|]
    }
    --- shop/Fancy.java
    package shop;
    class Fancy extends Till {
      Fancy() { super(); }
    }`,
  "Java: equal lines in two functions keep their own past": `
    --- shop/Till.java
    package shop;
    class Till {
      void ring() {}
      void own() {
        ring();
      }
    }
    class Bell extends Unseen {
      void other() {
        ring();
      }
      [|void added() {}]
    }
    class Horn { [void ring() {}|] }`,
  "Java: a deleted class": `
    --- -shop/Till.java
    package shop;
    class Till {}
    --- shop/Shop.java
    package shop;
    class Shop { Till till; } // <- sure`,
  "Rust: a rename and a parameter": `
    --- Cargo.toml
    [package]
    name = "shop"
    --- src/price.rs
    pub fn [net|clean]() {}
    pub struct Till;
    impl Till { pub fn ring(&self[|, n: u8]) {} }
    --- src/lib.rs
    mod price;
    use price::net; // <- sure
    fn go(till: &price::Till) {
        till.ring(); // <- sure
        price::Till::ring(till); // <- sure
    }`,
};

const EDIT = /\[((?:[^[\]|]|\[[^[\]|]*\])*)\|((?:[^[\]|]|\[[^[\]|]*\])*)\]/g;

test.each(Object.entries(EXAMPLES))("%s", async (_, text) => {
  const files = Object.entries(filesOf(text));
  const state = (absent: string, side: string) =>
    Object.fromEntries(
      files.map(([path, content]) => [
        path.replace(/^[-+]/, ""),
        path.startsWith(absent) ? null : content.replace(EDIT, side),
      ]),
    );
  const edited = repository(state("+", "$1"));
  writeFiles(edited.root, state("-", "$2"));
  const expected = files.flatMap(([path, content]) =>
    content.split("\n").flatMap(
      (row, at) =>
        /<- (\w+)/
          .exec(row)
          ?.slice(1)
          .map((word) => `${path}:${at + 1} ${word}`) ?? [],
    ),
  );
  expect([...new Set(await brokenIn(edited))].sort()).toEqual(expected.sort());
  await edited.close();
});

const SHOP = `
  --- price.py
  RATE = 2
  def net(n):
      # The plain price.
      return n
  def gross(n):
      return n * RATE
  def old(): pass
  def wander(): pass
  class Till:
      def ring(self): pass
      def open(self): pass
  --- cart.py
  from price import gross, old
  def total():
      return gross(1)
  --- tests/test_cart.py
  from cart import total
  def test_total(): total()`;

test("each kind of change is named, and a comment is none", async () => {
  const shop = repository(SHOP);
  shop.edit(
    "price.py",
    ["RATE = 2", "RATE = 3"],
    ["# The plain price.", "# Without tax.\n"],
    ["gross(n)", "gross(n, rate=1)"],
    ["def old(): pass\ndef wander(): pass", "def fresh(): pass"],
    ["ring(self): pass", "ring(self): return 1"],
  );
  writeFiles(shop.root, { "far.py": "def wander(): pass\n", "README.md": "Hello\n" });
  expect(renderAnswer(await review(shop), "shell")).toBe(
    [
      "Since HEAD: 3 files and 6 definitions changed. Broken uses: 1 surely.",
      ...["broken, sure:", "cart.py", "  1 old is gone"],
      ...["changed:", "far.py", "  1 wander: moved from price.py"],
      ...["price.py", "  1 RATE: body changed", "  6 gross: signature changed", "  8 fresh: added"],
      ...["  10 Till.ring: body changed", "  7 old: removed"],
      ...["untouched callers of a changed signature:", "cart.py", "  3 total -> gross"],
      ...["tests, nearest first:", "  tests/test_cart.py:2 test_total -> total"],
      "Not reviewed, being no parsed code: 1 file, README.md.",
    ].join("\n"),
  );
});

test("it follows edits, commits and since", async () => {
  const shop = repository(SHOP);
  expect(renderAnswer(await review(shop), "shell")).toBe("Nothing has changed since HEAD.");
  shop.edit("price.py", ["return n\n", "return +n\n"]);
  git(shop.root, "add", "--all");
  expect(await changedIn(shop)).toEqual(["net body"]);
  commitAll(shop.root);
  expect([await changedIn(shop), await changedIn(shop, "HEAD~1")]).toEqual([[], ["net body"]]);
  shop.edit("price.py", ["return +n\n", "return n\n"]);
  expect([await changedIn(shop), await changedIn(shop, "HEAD~1")]).toEqual([["net body"], []]);
});

test("a project in a folder of its repository sees only its own files", async () => {
  const { root } = repository({ "app/a.py": "def f(): pass\n", "other/b.py": "def g(): pass\n" });
  writeFiles(root, { "app/a.py": "def f(): return 1\n", "other/b.py": "" });
  expect((await review(open(join(root, "app")))).changed).toEqual([
    { name: "f", file: "a.py", line: 1, change: "body" },
  ]);
});

test("line ends that git converts, and files that a sparse checkout leaves out, are no change", async () => {
  const shop = repository({ "a.py": "x = 1\n", "far/b.py": "y = 1\n", "logo.png": Buffer.from([0, 1]) });
  git(shop.root, "sparse-checkout", "set", "--sparse-index", "near");
  writeFiles(shop.root, { "a.py": "x = 1\r\n" });
  expect(existsSync(join(shop.root, "far"))).toBe(false);
  expect((await review(shop)).totals.files).toBe(0);
  writeFiles(shop.root, { "logo.png": Buffer.from([0, 2]) });
  expect((await review(shop)).totals.files).toBe(1);
});

test("no filter, hook or fsmonitor runs", async () => {
  const shop = repository({ "a.py": "def f(): pass\n", ".gitattributes": "* filter=spy diff=spy\n" });
  const [spy, mark] = [join(folder, "spy"), join(folder, "spied")];
  writeFiles(folder, { spy: `#!/bin/sh\ntouch ${mark}\ncat\n` });
  chmodSync(spy, 0o755);
  for (const key of ["filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"])
    git(shop.root, "config", key, spy);
  shop.edit("a.py", ["pass", "1234"]);
  expect(await changedIn(shop)).toEqual(["f body"]);
  expect(existsSync(mark)).toBe(false);
  git(shop.root, "status");
  expect(existsSync(mark)).toBe(true);
});

test("a partial clone fetches nothing, and says what it lacks", async () => {
  const origin = repository({ "a.py": "def f(): pass\n", "b.py": "def g(): pass\n" });
  writeFiles(origin.root, { "a.py": "def f(): return 1\n" });
  commitAll(origin.root);
  git(origin.root, "config", "uploadpack.allowFilter", "true");
  git(folder, "clone", "--quiet", "--filter=blob:none", `file://${origin.root}`, "partial");
  const root = join(folder, "partial");
  writeFiles(root, { "b.py": "def g(): return 2\n" });
  const objects = () => git(root, "count-objects", "-v");
  const before = objects();
  const { notes, changed } = await review(open(root), "HEAD~1");
  expect(notes).toContain("This partial clone lacks the old content of a.py, which counts as new.");
  expect(changed).toContainEqual(expect.objectContaining({ name: "g", change: "body" }));
  expect(objects()).toBe(before);
});

test("no commit, a bad ref and no git each get a clear answer", async () => {
  const fresh = project({ "a.py": "def f(): pass\n" });
  await expect(review(fresh)).rejects.toThrow("in no git repository");
  git(fresh.root, "init", "--quiet");
  expect(await review(fresh)).toMatchObject({
    changed: [{ name: "f", change: "added" }],
    notes: expect.arrayContaining(["The repository has no commit yet, so every file is new."]),
  });
  commitAll(fresh.root);
  for (const ref of ["nowhere", "--output=x", "HEAD:a.py", "HEAD..HEAD"])
    await expect(review(fresh, ref)).rejects.toMatchObject({
      reason: "bad-question",
      message: expect.stringContaining(`${ref} is no commit`),
    });
});

test("a file that is only renamed breaks just the imports of its old name", async () => {
  const shop = repository({
    "a.ts": "export const f = 1;\n",
    "b.ts": 'import { f } from "./a";\n',
    "c.js": "export const g = 1;\n",
    "d.ts": 'import { g } from "./c";\n',
  });
  renameSync(join(shop.root, "a.ts"), join(shop.root, "z.ts"));
  renameSync(join(shop.root, "c.js"), join(shop.root, "c.ts"));
  expect((await review(shop)).broken).toMatchObject([
    { file: "b.ts", name: "f", problem: "has moved to z.ts", certainty: "sure" },
  ]);
});

test("the review of an agent's edits needs no git, finds each breakage once, and sees it mended", async () => {
  const { root, run } = project({ "price.py": "pass\n", "cart.py": "pass\n" });
  let earlier = [];
  async function after(files) {
    writeFiles(root, files);
    const { found, all, broken } = await run({ aside: "review", earlier });
    earlier = all;
    return [found.map(({ file, line }) => `${file}:${line}`), broken];
  }
  expect(await after({})).toEqual([[], 0]);
  expect(await after({ "price.py": "def net(): pass\n", "cart.py": "import price\nprice.net()\n" })).toEqual([[], 0]);
  expect(await after({ "price.py": "def clean(: pass\n" })).toEqual([[], 0]);
  expect(await after({ "price.py": "def clean(): pass\n" })).toEqual([["cart.py:2"], 1]);
  expect(await after({ "cart.py": "import price\n\nprice.net()\n" })).toEqual([[], 1]);
  expect(await after({ "cart.py": "import price\nprice.clean()\n" })).toEqual([[], 0]);
});
