// What a program that we started has started in turn. Only Linux tells; elsewhere nothing is found.
import { readdir, readFile } from "node:fs/promises";

export interface Member {
  argv: string[];
  env: NodeJS.ProcessEnv;
}

async function memberOf(group: number, pid: string): Promise<Member | undefined> {
  const stat = await readFile(`/proc/${pid}/stat`, "utf8");
  // The program's name, in brackets, may hold spaces. State, parent and group follow it.
  if (Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[2]) !== group) return undefined;
  const list = async (name: string) => (await readFile(`/proc/${pid}/${name}`, "utf8")).split("\0").slice(0, -1);
  const argv = await list("cmdline");
  const variables = (await list("environ")).map((entry) => entry.split(/=(.*)/s, 2));
  return { argv, env: Object.fromEntries(variables) };
}

export async function processGroup(leader: number): Promise<Member[]> {
  const pids = (await readdir("/proc").catch(() => [])).filter((name) => /^\d+$/.test(name));
  // A process may end while it is read.
  const members = await Promise.all(pids.map((pid) => memberOf(leader, pid).catch(() => undefined)));
  return members.filter((member) => member !== undefined);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
