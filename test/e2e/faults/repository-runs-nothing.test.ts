// Opening a repository runs none of its code, and lets it move no file outside itself.
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { piFollowed } from "../../support/agent.ts";
import { TINY } from "../../support/edits.ts";
import { type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { onBackends, sandboxOn } from "./setting.ts";

/** Everything in it that runs leaves a mark. A preload that is not there leaves the loader's complaint. */
function trapped(sandbox: Sandbox) {
  const mark = join(sandbox.folder, "ran");
  const root = join(sandbox.folder, "app");
  const python = `open(${JSON.stringify(mark)}, "a").write(__file__)\n`;
  const shell = `#!/bin/sh\necho "$0" >> ${mark}\n`;
  const env = {
    PYTHONPATH: root,
    PYTHONHOME: root,
    LD_PRELOAD: join(root, "no.so"),
    PATH: root,
    CGC_EXECUTABLE: "./cgc",
  };
  const dotenv = Object.entries(env)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");
  sandbox.project("app", {
    ...TINY,
    ...Object.fromEntries(
      ["hashlib.py", "json.py", "sitecustomize.py", "codegraphcontext/__init__.py"].map((name) => [name, python]),
    ),
    ...Object.fromEntries(["cgc", "git", "python", "flock"].map((name) => [name, shell])),
    ".env": dotenv,
    ".codegraphcontext/.env": dotenv,
    "mcp.json": JSON.stringify({ mcpServers: { CodeGraphContext: { env } } }),
    ".pi/cgc.json": JSON.stringify({ cgc: { executable: join(root, "cgc"), python: join(root, "python") } }),
  });
  for (const name of ["cgc", "git", "python", "flock"]) chmodSync(join(root, name), 0o755);
  writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n" });
  // As some shells are set up.
  const careless = { PATH: `.::${sandbox.env.PATH}`, PYTHONPATH: ":." };
  return { root, careless, ran: () => (existsSync(mark) ? readFileSync(mark, "utf8") : "") };
}

describe.each(onBackends("falkordb"))("on %s", (backend) => {
  test("Pi indexes a trapped repository, and springs no trap", async () => {
    const sandbox = sandboxOn(backend);
    const { root, careless, ran } = trapped(sandbox);
    const pi = piFollowed(sandbox, root, {
      env: { PYTHONPATH: careless.PYTHONPATH, CGC_LIFECYCLE_AUTO_CREATE: "true" },
    });
    await pi.rests("clean");
    for (const { pid } of sandbox.processes())
      expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("no.so");
    await pi.quit();
    expect(ran()).toBe("");
  });

  test.each(["auto", "off"])(
    "nor does pi-cgc, with cgc.bridge %s and the folder on the search paths",
    async (CGC_BRIDGE) => {
      const sandbox = sandboxOn(backend);
      const { root, careless, ran } = trapped(sandbox);
      expect(await sandbox.piCgc(["index"], root, { ...careless, CGC_BRIDGE })).toMatchObject({ code: 0 });
      expect(ran()).toBe("");
    },
  );
});

test.each(["auto", "off"])(
  "a checked-in database folder cannot lead a repair outside, with cgc.bridge %s",
  async (CGC_BRIDGE) => {
    const sandbox = sandboxOn("kuzudb");
    writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n" });
    const precious = sandbox.project("precious", { kuzudb: "not a database, and not the repository's".repeat(200) });
    const linked = sandbox.project("linked", TINY);
    mkdirSync(join(linked, ".codegraphcontext"));
    symlinkSync(precious, join(linked, ".codegraphcontext/db"));
    const named = sandbox.project("named", {
      ...TINY,
      ".codegraphcontext/config.yaml": "database: ../../../precious/kuzudb\n",
    });

    for (const root of [linked, named]) {
      const rebuilt = await sandbox.piCgc(["rebuild", "--yes"], root, { CGC_BRIDGE });
      expect(rebuilt).toMatchObject({ code: 1, stdout: expect.stringContaining("unavailable") });
      expect(readFileSync(join(precious, "kuzudb"), "utf8")).toContain("not the repository's");
    }
  },
);
