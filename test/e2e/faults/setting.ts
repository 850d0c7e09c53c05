// What the fault tests share: their backends, and a small project that is already indexed.
import { afterEach, expect } from "@jest/globals";
import { TINY } from "../../support/edits.ts";
import type { Env } from "../../support/run.ts";
import { BACKENDS, type Backend, createSandbox, type Sandbox } from "../../support/sandbox.ts";

/** CI has time for these backends; `npm run test:faults` takes all three. */
export const onBackends = (...inCi: Backend[]) => (process.env.ALL_BACKENDS ? BACKENDS : inCi);

const opened: Sandbox[] = [];
afterEach(() => Promise.all(opened.splice(0).map((sandbox) => sandbox.dispose())));

export function sandboxOn(backend?: Backend, env?: Env): Sandbox {
  opened.push(createSandbox({ backend, env }));
  return opened[opened.length - 1];
}

export async function indexedOn(backend: Backend, files: Parameters<Sandbox["project"]>[1] = TINY, env?: Env) {
  const sandbox = sandboxOn(backend, env);
  const root = sandbox.project("app", files);
  expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
  return { sandbox, root };
}

export async function expectFresh(sandbox: Sandbox, root: string, lines = {}): Promise<void> {
  const [ours, fresh] = await Promise.all([sandbox.dump(root, lines), sandbox.freshDump(root, lines)]);
  expect(ours).toEqual(fresh);
}
