// `npm run soak [-- [stops|neighbours] [COUNT [SEED [BACKEND]]]]` prints the tables of docs/testing.md.
import { soakNeighbours } from "./soak/neighbours.ts";
import { soakStops } from "./soak/stops.ts";

const PARTS = { stops: soakStops, neighbours: soakNeighbours };

const words = process.argv.slice(2);
const named = Object.entries(PARTS).filter(([name]) => name === words[0]);
const [count = "200", seed = "7", only] = words.slice(named.length);
if (!/^\d+$/.test(count + seed)) throw new Error("Usage: npm run soak -- [stops|neighbours] [COUNT [SEED [BACKEND]]]");
for (const [, part] of named.length > 0 ? named : Object.entries(PARTS)) await part(Number(count), Number(seed), only);
