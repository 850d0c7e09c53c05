import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function replaceIn(root: string, paths: string | string[], from: string, to: string): void {
  for (const path of [paths].flat()) {
    const text = readFileSync(join(root, path), "utf8");
    if (!text.includes(from)) throw new Error(`${path} does not hold ${from}`);
    writeFileSync(join(root, path), text.replaceAll(from, to));
  }
}

export function git(root: string, ...args: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...args], { cwd: root, env, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(root: string): void {
  git(root, "init");
  git(root, "add", "-A");
  git(root, "-c", "gc.auto=0", "commit", "--quiet", "-m", "work");
}

/** Two files, one call between them. */
export const TINY = {
  "lib.py": "def greet(name):\n    return name\n",
  "app.py": "from lib import greet\n\n\ndef main():\n    return greet('you')\n",
};
