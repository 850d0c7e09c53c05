// The flags of the parts that ask questions. All are for tuning: the published figures come from a run with none.

const flagValue = (name: string) => process.argv.find((word) => word.startsWith(`--${name}=`))?.slice(name.length + 3);

/** `--build=PATH` names the `dist/cli.js` to ask, in place of this checkout's. */
export const BUILD = flagValue("build");

/** `--alone` leaves out codegraph and cgc. */
export const ALONE = process.argv.includes("--alone");

/** `--most=N` is how many questions of each kind a project is asked. */
export const most = (byDefault: number) => Number(flagValue("most") ?? byDefault);

/** `--only=flask,go,held-out` picks projects, by any of the words that describe them. */
export function isPicked(...words: string[]): boolean {
  const only = flagValue("only")?.split(",");
  return !only || words.some((word) => only.includes(word));
}

/** `--misses` lists our faults on stderr, a line each. Never those in a held-out project, which would spoil it. */
export function logMiss(project: { name: string; heldOut?: boolean }, ...fields: (string | number)[]): void {
  if (process.argv.includes("--misses") && !project.heldOut) console.error([project.name, ...fields].join("\t"));
}
