// Real Pi in a real terminal with real cgc, through every state by a real cause.
import { readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { KEYS, SETTINGS } from "../../src/config/table.ts";
import { piTerminal } from "../support/pi.ts";
import { start } from "../support/run.ts";
import { createSandbox, type Sandbox, venv, writeFiles } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

/** Set it to a folder to keep every screen that is checked, for scripts/picture/photograph.ts. */
const CAPTURES = process.env.PI_CGC_CAPTURES;
const ROWS = 50;

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

/** More files than the panel has lines, under a name with wide characters. */
const modules = (version: number) =>
  Object.fromEntries(
    Array.from({ length: 24 }, (_, index) => [
      `部品/part${index}.py`,
      `def v${version}_${index}(a):\n    return len(a)\n`,
    ]),
  );

const footer = (screen: string) => screen.trimEnd().split("\n").at(-1);

/** tmux writes a colour only where it changes, so the one in force may have been set lines earlier. */
function isColoured(screen: string, word: string): boolean {
  const changes = screen.slice(0, screen.lastIndexOf(word)).match(/\[(0|[39]\d[\d;]*)m/g) ?? [];
  return !["[0m", "[39m", undefined].includes(changes.at(-1));
}

function openPi(root: string, options = {}) {
  writeFiles(sandbox.agentDir, { "settings.json": '{"quietStartup": true}' });
  const pi = piTerminal(sandbox, root, { columns: 160, rows: ROWS, script: [], ...options });
  const chip = (wanted: RegExp) => until(() => wanted.test(footer(pi.screen())), { explain: pi.screen });
  return { ...pi, chip };
}

test.each([
  ["colour", {}],
  ["no colour", { NO_COLOR: "1" }],
])("every state, at 40, 80 and 160 columns, in %s", async (look, env) => {
  sandbox = createSandbox({
    backend: "kuzudb",
    env: { ...env, CGC_HUD_PRESET: "full", CGC_LIFECYCLE_SYNC_ON_START: "0" },
  });
  const root = sandbox.project("shop", { ...modules(1), ".git/HEAD": "" });
  const cgc = join(sandbox.folder, "cgc");
  const drawn = join(sandbox.folder, "drawn.log");
  const pi = openPi(root, { env: { CGC_EXECUTABLE: cgc, PI_TUI_WRITE_LOG: drawn } });

  function keep(name: string) {
    if (CAPTURES) writeFiles(CAPTURES, { [`${look} ${name}.ansi`]: pi.screen({ colours: true }) });
  }

  async function shows(word: string) {
    const state = new RegExp(`\\S ${word}\\b`);
    await pi.chip(state);
    for (const columns of [40, 80, 160]) {
      pi.resize(columns, ROWS);
      // The editor's border at the new width, under a panel that names the state.
      await pi.waitFor(
        new RegExp(`^ cgc.* │ ${state.source}.*\\n(.*\\n){0,10}─{${columns}}\\n\\s*\\n─{${columns}}$`, "m"),
      );
      await pi.chip(new RegExp(`^cgc ${state.source}`));
      keep(`${word} ${columns}`);
    }
    expect(isColoured(pi.screen({ colours: true }), word)).toBe(look === "colour");
  }

  async function warnsOnceASession(word: string) {
    const warnings = () => pi.screen().split(`Warning: cgc ${word}:`).length - 1;
    await shows(word);
    expect(warnings()).toBe(1);
    await pi.submit("/cgc status");
    await pi.waitFor(new RegExp(`^ cgc ${word}:`, "m"));
    expect(warnings()).toBe(1);
    await pi.submit("/new");
    await until(() => !new RegExp(`^ cgc ${word}:`, "m").test(pi.screen()) && warnings() > 0, { explain: pi.screen });
    await pi.chip(new RegExp(word));
    expect(warnings()).toBe(1);
  }

  await warnsOnceASession("unavailable");

  symlinkSync(join(venv, "bin/cgc"), cgc);
  await pi.submit("/cgc status");
  await pi.waitFor(/^ cgc unindexed:/m);
  await warnsOnceASession("unindexed");

  await pi.submit("/cgc index");
  await pi.waitFor(/cgc indexed 24 files, 24 functions in/);
  await shows("ready");

  writeFiles(root, modules(2));
  await pi.chip(/stale · 24 files/);
  await shows("stale");
  expect(pi.screen()).toMatch(/ modified 部品\/part\d+\.py\n.*and \d+ more\n → Run \/cgc sync/s);

  await pi.submit("/cgc sync");
  await pi.waitFor("cgc synced 24 files in");
  // It can come and go between two looks at the screen.
  expect(readFileSync(drawn, "utf8")).toMatch(/syncing \d+\/24/);

  // It queues behind Pi's bridge, so the database is free when it has answered.
  const { database } = await sandbox.status(root);
  const server = start(cgc, ["mcp", "start"], { cwd: root, env: sandbox.env });
  await until(() => readFileSync("/proc/locks", "utf8").includes(` ${server.child.pid} `));
  await pi.submit("/cgc status");
  await pi.waitFor(/^ cgc busy:/m);
  expect(pi.screen()).toMatch(new RegExp(`Process ${server.child.pid} .*/cgc\\s+setup`, "s"));
  await warnsOnceASession("busy");
  writeFiles(root, { "new.py": "" });
  await pi.chip(/busy · 1 stale/);
  server.child.stdin.end();
  await server.ended;

  truncateSync(database, 5000);
  await pi.submit("/cgc status");
  await pi.waitFor(/^ cgc corrupt:/m);
  await warnsOnceASession("corrupt");

  await pi.submit("/cgc rebuild");
  await pi.waitFor("→ No");
  keep("question 160");
  pi.press("Enter");
  await pi.waitFor("nothing was changed");
  await pi.submit("/cgc rebuild");
  await pi.waitFor("→ No");
  pi.press("Down", "Enter");
  await pi.waitFor(/cgc rebuilt 25 files.*To undo/s);
  await pi.chip(/ready/);
  keep("rebuilt 160");
  expect(await pi.quit()).toBe(0);
});

test("the chip shows beside another status and under a footer replacement; the menus work", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("shop", { "a.py": "" });
  writeFiles(sandbox.folder, {
    "neighbour.js": `export default (pi) => {
      pi.on("session_start", (_, ctx) => {
        ctx.ui.setStatus("a", "left");
        ctx.ui.setStatus("z", "right");
      });
      pi.registerCommand("replace-footer", {
        handler: async (_, ctx) =>
          ctx.ui.setFooter((_tui, _theme, data) => ({
            render: () => ["<" + data.getExtensionStatuses().get("cgc") + ">"],
            invalidate() {},
          })),
      });
    };`,
  });
  const pi = openPi(root, { args: ["-e", join(sandbox.folder, "neighbour.js")] });
  await pi.chip(/^left cgc ◌ unindexed right$/);

  await pi.submit("/replace-footer now");
  await pi.chip(/^<cgc ◌ unindexed>$/);

  pi.type("/cgc hud f");
  await pi.waitFor(/→ full/);
  pi.press("Enter");
  await pi.waitFor("/cgc hud full");
  pi.press("Enter");
  await pi.waitFor(/^ cgc · shop.* │ ◌ unindexed/m);

  await pi.submit("/cgc config");
  await pi.waitFor(/→ lifecycle\.autoCreate = false \(default\)\n +Index a project/);
  pi.press(...KEYS.filter((key) => SETTINGS[key].common).map(() => "Down"), "Enter");
  await pi.waitFor("→ cgc.executable = cgc (default)");
  pi.press(...Array(KEYS.indexOf("hud.glyphs")).fill("Down"));
  await pi.waitFor("→ hud.glyphs = auto (default)");
  pi.press("Enter");
  await pi.waitFor("→ auto");
  pi.press("Down", "Down", "Enter");
  await pi.waitFor("→ For me");
  pi.press("Enter");
  await pi.chip(/^<cgc \. unindexed>$/);
  expect(JSON.parse(readFileSync(join(sandbox.agentDir, "cgc.json"), "utf8"))).toEqual({
    hud: { preset: "full", glyphs: "ascii" },
  });

  await pi.submit("/cgc doctor");
  expect(await pi.waitFor("cgc doctor\n")).toMatch(/ok +executable .*version \d.*warn +graph .*fix: Run \/cgc setup/s);
  expect(await pi.quit()).toBe(0);
});
