// Starting cgc on Windows, with that platform's facts injected.
import { readFileSync, writeFileSync } from "node:fs";
import { posix, win32 } from "node:path";
import { expect, test } from "@jest/globals";
import { startChild } from "../../src/cgc/child.ts";
import { cgcEnvironment } from "../../src/cgc/environment.ts";
import { findInterpreter, findProgram } from "../../src/cgc/launcher.ts";
import { POLITE, usePrograms } from "./programs.ts";

const { at, program, marked, processes } = usePrograms();

const SCRIPTS = "C:\\Users\\Ann Lee\\venv\\Scripts";
const windowsWith = (...files: string[]) => ({
  paths: win32,
  isProgram: (file: string) => files.some((each) => each.toLowerCase() === file.toLowerCase()),
});

test.each([
  ["cgc", `C:\\Windows;${SCRIPTS}`, "cgc.exe"],
  ["cgc", `"${SCRIPTS}"`, "cgc.exe"],
  ["cgc.exe", SCRIPTS, "cgc.exe"],
  ["shim", SCRIPTS, "shim.cmd"],
  [`${SCRIPTS}\\cgc`, "", "cgc.exe"],
])("on Windows, %s with the Path %s is Scripts\\%s", (name, Path, file) => {
  // Git Bash's shims have no ending, and Windows cannot run them.
  const platform = windowsWith(...["cgc.exe", "shim", "shim.cmd"].map((each) => `${SCRIPTS}\\${each}`));
  const env = cgcEnvironment({ Path, PathExt: ".COM;.EXE;.BAT;.CMD" }, win32);
  expect(findProgram(name, env, platform)).toBe(`${SCRIPTS}\\${file}`);
});

test("on Windows, a cgc.exe in the working directory is never found", () => {
  const platform = windowsWith("cgc.exe", "bin\\cgc.exe");
  expect(() => findProgram("cgc", { Path: ".;;bin" }, platform)).toThrow("cgc is not on PATH");
});

test("on Windows, cgc's own children, such as git, are not looked for in the working directory", () => {
  expect(cgcEnvironment({}, win32).NoDefaultCurrentDirectoryInExePath).toBe("1");
});

test("search paths lose their relative entries, under any spelling that the platform accepts", () => {
  const onWindows = cgcEnvironment({ Path: ".;C:\\Tools;bin", PythonPath: "." }, win32);
  expect(Object.entries(onWindows).filter(([name, value]) => /^(python)?path$/i.test(name) && value)).toEqual([
    ["PATH", "C:\\Tools"],
  ]);
  const elsewhere = cgcEnvironment({ PATH: ".:/usr/bin:", http_proxy: "kept" }, posix);
  expect(elsewhere).toMatchObject({ PATH: "/usr/bin", http_proxy: "kept" });
});

test("a launcher such as cgc.exe has no first line to read, so it is asked for its interpreter", async () => {
  writeFileSync(at("cgc.exe"), Buffer.concat([Buffer.from("MZ"), Buffer.alloc(4096)]));
  const command = `${SCRIPTS}\\python.exe`;
  const stdout = `\r\npi-cgc-interpreter:${JSON.stringify({ command, env: { FROM: "wrapper" } })}\r\n`;
  const runner = { run: async () => ({ code: 0, stdout, stderr: "" }) };
  expect(await findInterpreter(at("cgc.exe"), runner, { env: {} })).toEqual({
    command,
    args: [],
    env: { FROM: "wrapper" },
  });
});

test.each([
  ["darwin", { ownGroup: true, shells: 1 }],
  ["win32", { ownGroup: false, shells: 0 }],
] as const)(
  "a process group and a watching shell are used only where there are signals (%s)",
  async (platform, wanted) => {
    const child = startChild({ ...program(POLITE), stopBy: "interrupt" }, platform);
    await marked("started");
    const { pid } = child.process;
    const group = Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[2]);
    const shells = processes().filter(({ command }) => command.startsWith("/bin/sh")).length;
    expect({ ownGroup: group === pid, shells }).toEqual(wanted);
    await child.stop();
  },
);

test("a process that ends with its stdin is stopped with no signal at all", async () => {
  const code = 'process.stdin.resume(); mark("started")';
  const child = startChild({ ...program(code), stopBy: "stdin" }, "win32");
  await marked("started");
  await child.stop();
  expect([await child.ended, child.process.killed]).toEqual([{ code: 0, signal: null }, false]);
});
