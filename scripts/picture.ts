// Makes docs/pi.png from a real run: real Pi and real cgc in tmux, syncing a copy of the rich package.
import { appendFileSync, cpSync, globSync } from "node:fs";
import { join } from "node:path";
import { piTerminal } from "../test/support/pi.ts";
import { createSandbox, repository, venv, writeFiles } from "../test/support/sandbox.ts";
import { until } from "../test/support/until.ts";
import { photograph } from "./picture/photograph.ts";

const COLUMNS = 120;
const ASKED = "ratio_distribute";

const sandbox = createSandbox({ env: { CGC_HUD_PRESET: "full", CGC_MCP_SERVE: "1", COLORTERM: "truecolor" } });
try {
  const root = join(sandbox.home, "rich");
  const [source = ""] = globSync(join(venv, "lib/*/site-packages/rich"));
  cpSync(source, root, { recursive: true });
  writeFiles(sandbox.agentDir, { "settings.json": JSON.stringify({ quietStartup: true, theme: "dark" }) });

  const pi = piTerminal(sandbox, root, { columns: COLUMNS, rows: 27, script: [] });
  await pi.waitFor("◌ unindexed");
  await pi.submit("/cgc index");
  await pi.waitFor("cgc indexed");
  await pi.submit(`/cgc callers ${ASKED}`);
  await pi.waitFor("sure:");
  // Enough files that the sync lasts for a frame with its bar.
  for (const file of globSync(join(root, "[a-z]*.py"))) appendFileSync(file, "\n\ndef describe():\n    pass\n");

  const screen = await until(() => {
    const shown = pi.screen({ colours: true });
    return /syncing \d/.test(shown) && shown.includes("█") ? shown : "";
  });
  await pi.waitFor("● ready");
  await pi.quit();
  const fromAnswer = screen.slice(screen.lastIndexOf("\n", screen.indexOf(ASKED)) + 1);
  photograph(fromAnswer.replace(/\n{3,}/g, "\n\n").trimEnd(), COLUMNS, join(repository, "docs/pi.png"));
} finally {
  await sandbox.dispose();
}
