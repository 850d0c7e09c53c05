// The working tree in the forms that a user gets it in, outside the checkout.
import { once } from "node:events";
import { cpSync, createReadStream, existsSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { commitAll, git } from "../../support/edits.ts";
import { repository, type Sandbox } from "../../support/sandbox.ts";
import { install } from "./installer.ts";

/** As after `git clone`: no dist/ and no node_modules/. */
export function freshClone(sandbox: Sandbox, name = "clone"): string {
  const clone = join(sandbox.folder, name);
  const paths = git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const path of paths.filter((each) => each && existsSync(join(repository, each)))) {
    cpSync(join(repository, path), join(clone, path));
  }
  commitAll(clone);
  return clone;
}

/** Packs a fresh clone, so that `npm pack` has to build, and removes it, so that nothing can lean on it. */
export async function tarball(sandbox: Sandbox): Promise<{ file: string; paths: string[] }> {
  const clone = freshClone(sandbox);
  symlinkSync(join(repository, "node_modules"), join(clone, "node_modules"));
  const printed = await install(sandbox, ["npm", "pack", "--silent", "--pack-destination", sandbox.folder], clone);
  rmSync(clone, { recursive: true });
  const file = join(sandbox.folder, printed.trim());
  const entries = (await install(sandbox, ["tar", "-tzf", file])).trim().split("\n");
  return { file, paths: entries.map((entry) => entry.replace(/^package\//, "")).sort() };
}

/** Serves a fresh clone by git's plain-file protocol on loopback, and resolves with its URL. */
export async function gitUrl(sandbox: Sandbox): Promise<string> {
  const clone = freshClone(sandbox);
  git(clone, "update-server-info");
  const project = "/me/pi-codegraphcontext";
  const server = createServer(({ url = "" }, response) => {
    const path = new URL(url, "http://127.0.0.1").pathname.replace(project, "").replace(/^\.git/, "");
    createReadStream(join(clone, ".git", path))
      .on("error", () => response.writeHead(404).end())
      .pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.onDispose(() => server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${project}.git`;
}
