#!/usr/bin/env node
// Connects pi-cgc to its process.
import { isolated } from "../hud/isolated.ts";
import { runCli } from "./run.ts";

const { stdin, stdout, stderr, env } = process;
const ending = new AbortController();

// The listeners stay, so that a second ctrl+c cannot cut short the closing of the database.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => ending.abort());
// A reader that has gone, as after `| head`, is no reason to stop half-way.
for (const stream of [stdout, stderr]) stream.on("error", () => undefined);
// Node 22 warns about node:sqlite.
process.removeAllListeners("warning");

// A shell can stay in a folder that has been deleted. Node starts no thread from there.
const existing = isolated(() => process.cwd());
if (existing === undefined) process.chdir("/");
const cwd = existing ?? env.PWD ?? "/";
const host = { stdin, stdout, stderr, env, cwd, signal: ending.signal };
process.exitCode = await runCli(process.argv.slice(2), host);
// After a signal, `mcp` is still reading it.
stdin.destroy();
