// What the agent and the person in real Pi get beside the tools: notes under edits and searches, and the transcript.
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { commitAll } from "../support/edits.ts";
import { piRpc, piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";

const SHOP = {
  "price.py": "def with_tax(n):\n    return n\n\n\ndef net(n):\n    return n\n",
  "cart.py": "import price\nfrom price import net as plain\n\nprice.with_tax(plain(1))\n",
};
let sandbox: Sandbox;
let root: string;
beforeEach(() => {
  // None of this needs cgc.
  sandbox = createSandbox({ env: { CGC_EXECUTABLE: "/nowhere/cgc" } });
  root = sandbox.project("shop", SHOP);
  commitAll(root);
});
afterEach(() => sandbox.dispose());

const settings = (values: object) => writeFiles(sandbox.agentDir, { "cgc.json": JSON.stringify(values) });
const edit = (path: string, oldText: string, newText: string) => ({
  tool: "edit",
  input: { path, edits: [{ oldText, newText }] },
});
const bash = (command: string) => ({ tool: "bash", input: { command } });
const notesIn = (pi) =>
  pi.toolResults().flatMap(({ content }) => content.map(({ text }) => text).filter((text) => text.startsWith("[cgc]")));

/** On a busy machine a note may miss its result, and join the next. A question waits behind the review, so this one has it. */
const LATER = { tool: "mcp__codegraph__symbol", input: { symbol: "plain" } };
const SERVED = { "mcp.serve": true, "mcp.tools": "core", "mcp.exposure": "direct" };

test("an edit that breaks a use elsewhere is told once, also one through bash, and the panel counts them", async () => {
  settings({ ...SERVED, "agent.editNotes": true, "hud.preset": "full" });
  const script = [
    ...[edit("price.py", "def with_tax(n):\n    return n", "def with_tax(n):\n    return +n"), LATER],
    ...[edit("price.py", "def with_tax", "def gross"), LATER],
    ...[edit("price.py", "return +n", "return n"), LATER],
    ...[bash("sed -i 's/net(n)/net(n, rate)/' price.py"), LATER, "broke two"],
    ...[bash("git checkout price.py"), LATER, "mended them"],
  ];
  const pi = piTerminal(sandbox, root, { script });
  await pi.waitFor("cgc");
  await pi.submit("break it");
  await pi.waitFor(/broke two[\s\S]*Edits have broken 2 uses/);
  await pi.submit("mend it");
  await pi.waitFor(/^(?![\s\S]*Edits have broken)[\s\S]*mended them/);
  expect(notesIn(pi)).toEqual([
    "[cgc] `with_tax` is gone; still used at cart.py:4",
    "[cgc] `net` needs the argument rate; called at cart.py:4",
  ]);
});

test("a search for one identifier gains what it cannot know, and is left as it is", async () => {
  settings({ "agent.searchNotes": true });
  const searches = ["grep -rn net . --include='*.py'", "git grep -nw net", "grep -rn 'return n' . --include='*.py'"];
  const pi = piRpc(sandbox, root, { script: [...searches.map(bash), "done"] });
  // The first search would otherwise have to wait for the thread to start.
  await pi.prompt("/cgc callers net");
  await pi.waitFor(({ message }) => String(message).includes("cart.py"));
  await pi.prompt("search");
  const note = "[cgc] net is defined at price.py:5.\nAlso used as plain: cart.py:4.";
  const [plain, byGit, forText] = pi.toolResults().map(({ content }) => content.map(({ text }) => text));
  expect(byGit).toEqual(["cart.py:2:from price import net as plain\nprice.py:5:def net(n):\n", note]);
  expect([plain[1], forText.length]).toEqual([note, 1]);
});

test("by default, and whatever a project's file says, the model's requests are those of a Pi without us", async () => {
  const script = [
    edit("price.py", "def with_tax", "def gross"),
    bash("git grep -n net"),
    bash("git checkout -q ."),
    "done",
  ];
  writeFiles(root, { ".pi/cgc.json": JSON.stringify({ "agent.editNotes": true, "agent.searchNotes": true }) });
  const requests = [];
  for (const extension of [true, false]) {
    const pi = piRpc(sandbox, root, { script, extension });
    await pi.prompt("go");
    await pi.quit();
    requests.push(
      JSON.stringify(pi.requests(), (key, value) =>
        /^(?:api|timestamp|duration\w*|wall_time\w*)$/.test(key) ? 0 : value,
      ),
    );
  }
  expect(requests[0]).toContain("git grep");
  expect(requests[0]).toBe(requests[1]);
});

test("answers stay in the transcript, names complete, and a tool call is one line that expands", async () => {
  settings(SERVED);
  const script = [{ tool: "mcp__codegraph__show", input: { symbol: "with_tax" } }, "shown"];
  const pi = piTerminal(sandbox, root, { script, rows: 60 });
  await pi.waitFor("cgc");
  await pi.submit("/cgc symbol net");
  await pi.waitFor("def net(n)");
  pi.type("/cgc callers wi");
  await pi.waitFor("with_tax");
  pi.press("Tab");
  await pi.waitFor("/cgc callers with_tax");
  pi.press("Enter");
  expect(await pi.waitFor("4 price.with_tax(plain(1))")).toContain("def net(n)");

  await pi.submit("read it");
  expect(await pi.waitFor(/cgc show with_tax: 4 lines \(ctrl\+o to expand\)[\s\S]*shown/)).not.toContain("return n");
  pi.press("C-o");
  await pi.waitFor(/2 +return n/);
  expect(JSON.stringify(pi.requests()[0].messages)).not.toContain("def net");
});
