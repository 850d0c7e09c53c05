import { MemoryStore, normalise } from "./store";

export class CachedStore extends MemoryStore {}

export async function start(key: string) {
  const plugin = await import("./plugin");
  return plugin.activate(new CachedStore().read(normalise(key)));
}
