// Reads what the cgc CLI prints. Only whole, known sentences count; anything else is not understood.
import { WorkFailure } from "../../machines/report.ts";
import { CONSTANTS } from "./constants.ts";
import type { Output } from "./runner.ts";

export type Trouble =
  | { reason: "locked" | "denied" | "disk-full" | "out-of-memory" | "server-down" | "misconfigured" | "ignore-file" }
  | { reason: "will-not-open"; scope: "wal" | "database" };

/** Matches a line that has any of these texts, after `start`. */
const anyOf = (texts: string[], start = "") =>
  new RegExp(`${start}(${texts.map((text) => text.replace(/[^\w\s]/g, "\\$&")).join("|")})`);
// Damage leads to an offer to move files, so it counts only where the database says it on opening.
const ON_OPENING = "^Database Connection Error: .*";

const { lockSigns, machineSigns, damageSigns } = CONSTANTS;
const SIGNS: [RegExp, Trouble][] = [
  [anyOf(lockSigns), { reason: "locked" }],
  [anyOf(machineSigns.denied), { reason: "denied" }],
  [anyOf(machineSigns["disk-full"]), { reason: "disk-full" }],
  [anyOf(machineSigns["out-of-memory"]), { reason: "out-of-memory" }],
  [/Neo4j is not running|Database Connection Error: Error \d+ connecting/, { reason: "server-down" }],
  [/Database Configuration Error|Neo4j credentials|is not registered/, { reason: "misconfigured" }],
  [/Invalid username or password|invalid username-password pair|Authentication required/, { reason: "misconfigured" }],
  [/'utf-8' codec can't decode/, { reason: "ignore-file" }],
  [anyOf(damageSigns.wal, ON_OPENING), { reason: "will-not-open", scope: "wal" }],
  [anyOf(damageSigns.database, ON_OPENING), { reason: "will-not-open", scope: "database" }],
];

/** The cut comes last, or it could take the `@` and leave the password. */
const quoted = (line: string, length: number) =>
  line
    .replace(/(?<=:\/\/)[^/\s]*@/g, "")
    .trim()
    .slice(0, length);
const lastLineOf = (text: string) => quoted(text.trim().split("\n").at(-1) ?? "", 200);

function notUnderstood({ code, stdout, stderr }: Output): WorkFailure {
  if (code === null) return new WorkFailure("crashed", `cgc aborted: ${lastLineOf(stderr)}`);
  return new WorkFailure("not-understood", `exit code ${code}: ${lastLineOf(`${stderr}\n${stdout}`)}`);
}

/** Undefined for a command that succeeded. */
export function troubleIn(output: Output): (Trouble & { detail: string }) | undefined {
  if (output.code === 0) return undefined;
  const lines = `${output.stdout}\n${output.stderr}`.split("\n");
  for (const [sign, trouble] of SIGNS) {
    const line = lines.find((text) => sign.test(text));
    if (line) return { ...trouble, detail: quoted(line, 400) };
  }
  throw notUnderstood(output);
}

export function versionIn(output: Output): string {
  const version = /^CodeGraphContext (\d+\.\d+\.\d+\S*)/m.exec(`${output.stderr}\n${output.stdout}`)?.[1];
  if (output.code !== 0 || !version) throw notUnderstood(output);
  return version;
}

export function rowsIn(output: Output): Record<string, unknown>[] {
  const [, json = ""] = output.stdout.split("Services initialized.");
  try {
    const rows: unknown = JSON.parse(json);
    if (Array.isArray(rows)) return rows;
  } catch {
    // Reported below.
  }
  throw notUnderstood(output);
}
