// `tests`: which test files must run.

import { expect, jest, test } from "@jest/globals";
import { RunBuilder } from "../../src/answers/questions/runs/builder.ts";
import { commitAll } from "../support/edits.ts";
import { writeFiles } from "../support/sandbox.ts";
import { filesOf, useProjects } from "./examples.ts";

const { open, project, repository } = useProjects();
const pathsOf = ({ tests }) => tests.map(({ file }) => file);

/** In each example the tests of `target` are asked for. The files with `yes` in their name must be listed, and no other. */
const EXAMPLES = {
  "a chain of any length": `
    --- a.py
    def target(): pass
    def one(): target()
    ${["two one", "three two", "four three", "five four"].map((pair) => `def ${pair.replace(" ", "(): ")}()`).join("\n    ")}
    def other(): pass
    --- test_yes.py
    from a import five
    def test_it(): five()
    --- test_no.py
    from a import other
    def test_it(): other()`,
  "a special method, wherever its class is made": `
    --- a.py
    def target(): pass
    class Lock:
        def __enter__(self): target()
        @staticmethod
        def version(): pass
    --- test_yes.py
    from a import Lock
    def test_it():
        with Lock(): pass
    --- test_no.py
    from a import Lock
    def test_it(): assert not isinstance(Lock.version(), Lock)`,
  "an override that a library calls": `
    --- a.py
    import threading
    def target(): pass
    class Job(threading.Thread):
        def run(self): target()
    def elsewhere(x): x.run()
    --- test_yes.py
    import a
    def test_it(): a.Job().start()
    --- test_no.py
    import a
    def test_it(): pass`,
  "a method of an unknown receiver, only where its class is made": `
    --- a.py
    class Disk:
        def target(self): pass
    class Net:
        def target(self): pass
    def save(store): store.target()
    --- test_yes.py
    from a import *
    def test_it(): save(Disk())
    --- test_no.py
    from a import *
    def test_it(): save(Net())`,
  "pytest's fixtures, requested or automatic, and unittest's inherited set-up": `
    --- a.py
    def target(): pass
    --- tests/conftest.py
    import pytest, a
    @pytest.fixture
    def oven(): a.target()
    --- tests/auto/conftest.py
    import pytest, a
    @pytest.fixture(autouse=True)
    def each(): a.target()
    --- tests/base.py
    import unittest, a
    class Base(unittest.TestCase):
        def setUp(self): a.target()
    --- tests/test_yes_request.py
    def test_it(oven): pass
    --- tests/auto/test_yes.py
    def test_it(): pass
    --- tests/test_yes_case.py
    from tests.base import Base
    class Case(Base):
        def test_it(self): pass
    --- tests/test_no.py
    def test_it(): pass`,
  "a decorator that registers, a callback, and code at the top level": `
    --- a.py
    def target(): pass
    --- plugin.py
    from a import target
    HOOKS = []
    def hook(f): HOOKS.append(f)
    @hook
    def mine(): target()
    --- eager.py
    from a import target
    READY = target()
    --- wrapped.py
    from a import target
    def timed(f): return lambda: f()
    @timed
    def slow(): target()
    def user(): slow()
    --- test_yes_registered.py
    import plugin
    --- test_yes_top.py
    import eager
    --- test_yes_callback.py
    from a import target
    def test_it(): sorted([], key=target)
    --- test_no.py
    import wrapped`,
  "a name that is put together": `
    --- a.py
    def target(): pass
    class Walker:
        def walk(self, kind): getattr(self, f"visit_{kind}")()
        def visit_leaf(self): target()
        def other(self): self.visit_leaf()
    def unused(walker): walker.other()
    --- test_yes.py
    from a import Walker
    def test_it(): Walker().walk("leaf")
    --- test_no.py
    from a import Walker
    def test_it(): Walker()`,
  "a view that is reached by its URL, through its template": `
    --- shop/urls.py
    from shop import views
    urlpatterns = [path("cart", views.cart)]
    --- shop/views.py
    from shop.stock import Cart
    def cart(request): return render(request, "shop/cart.html", {"cart": Cart()})
    --- shop/stock.py
    class Cart:
        def target(self): pass
    def named(cart): cart.target()
    --- shop/templates/shop/cart.html
    <p>{{ cart.target }}</p>
    --- tests/test_yes.py
    def test_it(client): client.get("/cart")
    --- tests/test_no.py
    from shop.stock import Cart
    def test_it(): Cart()`,
  "a test that starts a process": `
    --- a.py
    def target(): pass
    --- tests/test_yes.py
    import subprocess
    def test_it(): subprocess.run(["shop"])
    --- tests/test_no.py
    def test_it(): "subprocess.run("`,
  "jest's, vitest's and node:test's files, and their set-up files": `
    --- src/a.ts
    export function target() {}
    export function other() {}
    --- web/vitest.config.ts
    export default { test: { setupFiles: ["./ready.ts"] } };
    --- web/ready.ts
    import { target } from "../src/a";
    beforeEach(() => target());
    --- web/yes.spec.tsx
    it("runs", () => {});
    --- test/yes.mjs
    import { test } from "node:test";
    import * as a from "../src/a.ts";
    test("runs", () => a.target());
    --- src/__tests__/yes.js
    const { target } = require("../a");
    describe("it", () => { beforeAll(target); });
    --- test/helper.ts
    import { target } from "../src/a";
    export const help = () => target();
    --- src/no.test.ts
    import { other } from "./a";
    test("runs", () => other());`,
  "a component, and an iterator": `
    --- a.tsx
    function target() {}
    const Inner = () => <p onClick={target} />;
    export const Outer = memo(Inner);
    export class List { *[Symbol.iterator]() { target(); } }
    export const other = () => 1;
    --- yes1.test.tsx
    import { Outer } from "./a";
    test("runs", () => render(<Outer />));
    --- yes2.test.ts
    import { List } from "./a";
    test("runs", () => [...new List()]);
    --- no.test.ts
    import { other } from "./a";
    test("runs", () => other());`,
  "Go's interfaces, init and TestMain": `
    --- go.mod
    module shop
    --- a/a.go
    package a
    func Target() {}
    type Price int
    func (Price) String() string { Target(); return "" }
    --- a/yes_test.go
    package a
    func TestIt(t *testing.T) { fmt.Print(Price(1)) }
    --- a/no_test.go
    package a
    func TestNot(t *testing.T) {}
    --- b/b.go
    package b
    import "shop/a"
    func init() { a.Target() }
    --- c/yes_test.go
    package c
    import _ "shop/b"
    func TestIt(t *testing.T) {}
    --- d/main_test.go
    package d
    import "shop/a"
    func TestMain(m *testing.M) { a.Target() }
    --- d/yes_test.go
    package d
    func TestIt(t *testing.T) {}`,
  "JUnit's inherited tests and set-up, and a static initialiser": `
    --- src/main/java/A.java
    class A { static void target() {} static void other() {} }
    --- src/main/java/Eager.java
    class Eager { static { A.target(); } static void touch() {} }
    --- src/test/java/Base.java
    abstract class Base { @BeforeEach void up() { A.target(); } @Test void shared() {} }
    --- src/test/java/YesTest.java
    class YesTest extends Base {}
    --- src/test/java/YesEagerTest.java
    class YesEagerTest { @Test void it() { Eager.touch(); } }
    --- src/test/java/NoTest.java
    class NoTest { @Test void it() { A.other(); } }`,
  "Cargo's tests beside the code and apart, and an operator": `
    --- Cargo.toml
    [package]
    name = "shop"
    --- src/lib.rs
    mod no; mod yes;
    pub fn target() {}
    pub struct Price;
    impl std::ops::Add for Price { fn add(self, _: Price) -> Price { target(); self } }
    --- src/yes.rs
    #[cfg(test)]
    mod tests { #[test] fn it() { crate::target() } }
    --- src/no.rs
    fn user() { crate::target() }
    #[test] fn it() {}
    --- tests/yes.rs
    use shop::Price;
    #[test] fn it() { let _ = Price + Price; }`,
};

test.each(Object.entries(EXAMPLES))("%s", async (_, text) => {
  const { ask, close } = project(text);
  const symbol = text.includes("class Disk") ? "Disk.target" : /\btarget\b/.test(text) ? "target" : "Target";
  const expected = Object.keys(filesOf(text)).filter((path) => /yes/i.test(path));
  expect(pathsOf(await ask({ question: "tests", symbol })).sort()).toEqual(expected.sort());
  await close();
});

const SHOP = `
  --- price.py
  def net(): return 1
  def gross(): return net()
  def untested(): pass
  class Till:
      def ring(self): pass
  --- stock.py
  def count(): pass
  --- pyproject.toml
  [project]
  --- README.md
  Hello
  --- tests/test_a_far.py
  import price
  def test_gross(): price.gross()
  --- tests/test_near.py
  import price
  def test_net(): price.net()
  --- tests/test_stock.py
  import stock
  def test_count(): stock.count()`;
const [FAR, NEAR, STOCK] = ["tests/test_a_far.py", "tests/test_near.py", "tests/test_stock.py"];

test("the nearest comes first, with the step that leads there", async () => {
  expect((await project(SHOP).ask({ question: "tests", symbol: "net" })).tests).toEqual([
    { file: NEAR, line: 2, certainty: "sure", via: "test_net -> net", depth: 1 },
    { file: FAR, line: 2, certainty: "sure", via: "test_gross -> gross", depth: 2 },
  ]);
});

test("a file, a name that no test reaches, and one that does not exist", async () => {
  const { ask } = project(SHOP);
  expect(pathsOf(await ask({ question: "tests", symbol: "stock.py" }))).toEqual([STOCK]);
  expect(await ask({ question: "tests", symbol: "untested" })).toMatchObject({
    known: true,
    tests: [],
    notes: [expect.stringContaining("No test was found to reach untested")],
  });
  expect(await ask({ question: "tests", symbol: "nowhere.py" })).toMatchObject({ known: false });
});

test.each([
  ["a body", ["price.py", "return net()", "return -net()"], [FAR]],
  ["a removed function", ["price.py", "def net(): return 1\n", ""], [NEAR, FAR]],
  [
    "a body and an import for it",
    ["price.py", "def gross(): return net()", "import math\ndef gross(): return math.pi"],
    [FAR],
  ],
  ["code at the top level", ["price.py", "class Till", "print(1)\nclass Till"], [FAR, NEAR]],
  ["a comment", ["price.py", "class Till", "# A till.\nclass Till"], []],
  ["a test", [STOCK, "stock.count()", "stock.count(); pass"], [STOCK]],
  ["prose", ["README.md", "Hello", "Bye"], []],
])("for a change of %s", async (_, [path, ...pair], expected) => {
  const shop = repository(SHOP);
  shop.edit(path, pair);
  expect(pathsOf(await shop.ask({ question: "tests" })).sort()).toEqual(expected.sort());
});

test.each([
  ["pyproject.toml", "is no code that we follow"],
  ["templates/page.html", "is no code that we follow"],
  ["requirements.txt", "is no code that we follow"],
  ["tests/conftest.py", "is new, and a framework may load it"],
])("a change of %s widens the list to all, and says why", async (path, why) => {
  const shop = repository(SHOP);
  shop.edit("stock.py", ["pass", "return 0"]);
  writeFiles(shop.root, { [path]: "x = 1\n" });
  const answer = await shop.ask({ question: "tests" });
  expect(pathsOf(answer)).toEqual([STOCK, FAR, NEAR]);
  expect(answer.notes[0]).toContain(`Every test file is listed, because ${path} ${why}`);
});

test("a new test file is listed, and a deleted one is not", async () => {
  const shop = repository(SHOP);
  shop.edit("price.py", ["return 1", "return 2"]);
  writeFiles(shop.root, { [NEAR]: null, "tests/test_new.py": "def test_it(): pass\n" });
  expect(pathsOf(await shop.ask({ question: "tests" }))).toEqual(["tests/test_new.py", FAR]);
});

test("a new process takes the calls of the last commit from the cache, until there is another", async () => {
  const shop = repository(SHOP);
  const afresh = async () => pathsOf(await open(shop.root).ask({ question: "tests" }));
  const built = jest.spyOn(RunBuilder.prototype, "finish");
  shop.edit("stock.py", ["pass", "import price; price.net()"]);
  expect([await afresh(), await afresh(), built.mock.calls.length]).toEqual([[STOCK], [STOCK], 1]);
  commitAll(shop.root);
  shop.edit("price.py", ["return 1", "return 2"]);
  expect([(await afresh()).sort(), built.mock.calls.length]).toEqual([[FAR, NEAR, STOCK], 2]);
  built.mockRestore();
});

test("a name whose definition was not parsed gets the tests of its file", async () => {
  const answer = await project({
    "price.js": "export function net( { if ( {\n  const x = [\n",
    "stock.js": "export function count() {}\n",
    "price.test.js": 'import * as price from "./price.js";\ntest("it", () => {});\n',
    "stock.test.js": 'import { count } from "./stock.js";\ntest("it", count);\n',
  }).ask({ question: "tests", symbol: "net" });
  expect([answer.definitions, pathsOf(answer)]).toEqual([[], ["price.test.js"]]);
  expect(answer.notes).toContain("So these are the tests of all of price.js.");
});

test("a project over the budget gets every test file", async () => {
  const answer = await project(SHOP, { budgets: { wholeProjectBytes: 10 } }).ask({ question: "tests", symbol: "net" });
  expect([pathsOf(answer), answer.notes]).toEqual([[FAR, NEAR, STOCK], [expect.stringContaining("too large")]]);
});
