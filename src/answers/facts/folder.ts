// Where the facts are kept. Apart from the store, so that a host can look without loading SQLite.
import { join } from "node:path";

export const factsFolder = (cache: string) => join(cache, "facts");
