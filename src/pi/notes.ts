// The few lines that the result of an agent's tool call may gain: what its edit broke, and what its search cannot know.
import type { BrokenUse } from "../answers/question.ts";
import { printable } from "../answers/render/render.ts";
import { some } from "../answers/wording.ts";
import type { Session } from "../session/session.ts";

const MOST_BYTES = 400;
const MORE = "pi-cgc changes lists them.";

/** As many of the lines as fit, after a word on where they come from. */
function noteOf(lines: string[], rest: (count: number) => string = () => ""): string | undefined {
  const withFirst = (count: number) =>
    `[cgc] ${[...lines.slice(0, count), ...(count < lines.length ? [rest(lines.length - count)] : [])].map(printable).join("\n")}`.trimEnd();
  for (let count = Math.min(lines.length, 20); count > 0; count--)
    if (Buffer.byteLength(withFirst(count)) <= MOST_BYTES) return withFirst(count);
  return lines.length > 0 && rest(lines.length) ? withFirst(0) : undefined;
}

function breakageNote(uses: BrokenUse[]): string | undefined {
  const lines = [...Map.groupBy(uses, ({ name, problem }) => `\`${name}\` ${problem}`)].map(([what, same]) => {
    const places = some(
      same.map(({ file, line }) => `${file}:${line}`),
      4,
    );
    return `${what}; ${/gone|moved|no longer/.test(what) ? "still used" : "called"} at ${places}`;
  });
  return noteOf(lines, (count) => `${count} more broke: ${MORE}`);
}

/** Resolves with undefined if the work takes longer, or fails. The work goes on. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const { promise, resolve } = Promise.withResolvers<Result | undefined>();
  const timer = setTimeout(resolve, ms, undefined);
  work.then(resolve, () => resolve(undefined));
  return promise.finally(() => clearTimeout(timer));
}

export const searchNote = async (word: string, session: Session): Promise<string | undefined> =>
  noteOf(await session.ask({ aside: "search note", word }));

/** Reviews an agent's edits one after the other, and keeps what was found until a tool's result can take it. */
export function createEditNotes(session: Session) {
  let broken: BrokenUse[] = [];
  let untold: BrokenUse[] = [];
  const isSame = (a: BrokenUse, b: BrokenUse) => a.file === b.file && a.word === b.word && a.source === b.source;

  async function reviewNow(): Promise<void> {
    const { found, all, edited } = await session.ask({ aside: "review", earlier: broken });
    broken = all;
    // The agent has the edited file before its eyes. What it has mended meanwhile is no news.
    const elsewhere = found.filter(({ file }) => edited.some((path) => path !== file));
    untold = [...all.filter((use) => !found.includes(use) && untold.some((other) => isSame(use, other))), ...elsewhere];
  }

  /** The first review notes how the files are before any edit. */
  const started = reviewNow().catch(() => undefined);
  let latest = started;
  return {
    started,
    review(): Promise<void> {
      latest = latest.then(reviewNow).catch(() => undefined);
      return latest;
    },
    take: (): string | undefined => breakageNote(untold.splice(0)),
  };
}

export type EditNotes = ReturnType<typeof createEditNotes>;
