// Reads what the cgc CLI prints. Only whole, known sentences count; anything else is not understood.
import { WorkFailure } from "../../machines/report.ts";
import type { Output } from "./runner.ts";

export type Trouble =
  | { reason: "locked" | "denied" | "disk-full" | "out-of-memory" | "server-down" | "misconfigured" | "ignore-file" }
  | { reason: "will-not-open"; scope: "wal" | "database" };

const SIGNS: [RegExp, Trouble][] = [
  [/Could not set lock on file/, { reason: "locked" }],
  [/Permission denied|Read-only file system/, { reason: "denied" }],
  [/No space left on device|File too large|numBytesWritten: /, { reason: "disk-full" }],
  [/Buffer manager exception/, { reason: "out-of-memory" }],
  [/Neo4j is not running|Database Connection Error: Error \d+ connecting/, { reason: "server-down" }],
  [/Database Configuration Error|Neo4j credentials|is not registered/, { reason: "misconfigured" }],
  [/Invalid username or password|invalid username-password pair|Authentication required/, { reason: "misconfigured" }],
  [/'utf-8' codec can't decode/, { reason: "ignore-file" }],
  // Damage leads to an offer to move files, so it counts only where the database says it on opening.
  [
    /^Database Connection Error: .*(WAL file is corrupted|Database ID for temporary file)/,
    { reason: "will-not-open", scope: "wal" },
  ],
  [
    /^Database Connection Error: .*(Reading past the end of the file|not a valid (Kuzu|Lbug) database file|Cannot read checkpoint)/,
    { reason: "will-not-open", scope: "database" },
  ],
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
