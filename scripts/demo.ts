// Opens Pi with the extension on a scratch copy of sample/ whose graph is out of date. Needs no API key.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

// Not the system's own temporary folder: on macOS its path is too long for FalkorDB's socket.
const scratch = realpathSync(mkdtempSync("/tmp/cgc-demo-"));
const home = join(scratch, "home");
const project = join(scratch, "shop");

const { PATH, TERM, COLORTERM, LANG, LC_ALL, NO_COLOR } = process.env;
const env = {
  ...{ PATH, TERM, COLORTERM, LANG, LC_ALL, NO_COLOR },
  HOME: home,
  PI_OFFLINE: "1",
  PI_SKIP_VERSION_CHECK: "1",
  PI_TELEMETRY: "0",
};

function run(program: string, ...args: string[]): boolean {
  const { status, error } = spawnSync(program, args, { cwd: project, env, stdio: "inherit" });
  if (error) console.error(error.message);
  process.exitCode = status ?? 1;
  return status === 0;
}

function changeTheCode(): void {
  appendFileSync(join(project, "prices.py"), "\n\ndef with_discount(amount):\n    return amount * 0.9\n");
  appendFileSync(join(project, "cart.py"), "\n\ndef is_empty(cart):\n    return not cart.items\n");
  writeFileSync(
    join(project, "sale.py"),
    "from prices import with_discount\n\n\ndef sale_total(cart):\n    return with_discount(cart.total())\n",
  );
}

// Ctrl+C is for the child. This process stays to remove the scratch folder.
process.on("SIGINT", () => undefined);

try {
  mkdirSync(home);
  cpSync("sample", project, { recursive: true });
  // With a commit, `/cgc changes` has something to compare with.
  const commit = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "--message", "A shop"];
  for (const args of [["init"], ["add", "--all"], commit]) spawnSync("git", args, { cwd: project, env });
  console.log(`Indexing a copy of sample/ in ${project} ...`);
  if (run(process.execPath, resolve("dist/cli.js"), "index")) {
    changeTheCode();
    console.log("Changed three files behind the graph's back. Watch Pi's footer: checking, syncing, ready.");
    console.log("Then try /cgc changes, or edit a file:  !echo 'def gift(): pass' >> cart.py   Ctrl+D quits.");
    // Full screen would hide those two lines.
    run(resolve("node_modules/.bin/pi"), "--tui-mode", "regular", "--extension", resolve("dist/extension.js"));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
