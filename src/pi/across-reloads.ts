// The little that must outlive `/reload`, which may load this module afresh and keeps only `globalThis`.

interface Kept {
  /** The ids of the sessions that have been told that their project has no graph. */
  warnedUnindexed: Set<string>;
  /** The folder in which `/cgc setup` has asked Pi to reload, and still has to index. */
  setupPendingIn?: string | undefined;
}

const KEY = Symbol.for("pi-codegraphcontext");

export function keptAcrossReloads(): Kept {
  const global = globalThis as { [KEY]?: Kept };
  global[KEY] ??= { warnedUnindexed: new Set() };
  return global[KEY];
}
