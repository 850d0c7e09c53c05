// One review of a change: what its parts share, and how a use is found again in the earlier state.
import type { BoundUse } from "../../binding/ruling.ts";
import { hitsIn, type Place } from "../hits.ts";
import type { Changed } from "./changed.ts";
import { type Comparison, codeEdits, newLines } from "./comparison.ts";

export interface Breakage extends Place {
  /** What is gone or has changed. */
  name: string;
  problem: string;
  isSure: boolean;
  /** The name as the use has it. Only a use of a name has one. */
  word?: string;
  /** It is now taken for a name from outside the project. */
  wasOutside?: boolean;
}

export type Finding = Omit<Breakage, keyof Place>;

export interface Review extends Pick<Comparison, "before" | "after" | "edits"> {
  changed: Changed[];
  /** Whether a file that is no code has changed too, which may be a manifest. */
  isConfigured: boolean;
  isEdited(path: string): boolean;
  /** Whether a place is on a line that the change wrote. */
  isNew(place: Place): boolean;
}

/** Its `edits` are those of code. */
export function reviewOf(changed: Changed[], { before, after, edits: all }: Comparison): Review {
  const edits = codeEdits(all);
  const linesOf = new Map(edits.map((edit) => [edit.path, newLines(edit)]));
  return {
    before,
    after,
    edits,
    changed,
    isConfigured: all.length > edits.length,
    isEdited: (path) => linesOf.has(path),
    isNew: ({ file, at }) => linesOf.get(file.path)?.has(file.lineAt(at)) ?? false,
  };
}

export const lineOf = ({ file, at }: Place) => file.lineText(file.lineAt(at)).trim();

/** The numbers in a term are those of scopes and declarations, which an edit shifts. */
export const shapeOf = (...parts: unknown[]) =>
  JSON.stringify(parts, (_, part) => (typeof part === "number" ? 0 : part));

/** What a use was in the earlier state: the same one, or else one in that file that is written alike. */
export function earlierUse(use: BoundUse, { before, isEdited }: Review): { was?: BoundUse; isSame: boolean } {
  const file = before.project.files.get(use.file.path);
  const uses = file ? hitsIn(file, use.name, [], before).flatMap((hit) => hit.uses) : [];
  if (!isEdited(use.file.path)) {
    const was = uses.find(({ at, role }) => at === use.at && role === use.role);
    return { was, isSame: was !== undefined };
  }
  const formOf = ({ role, receiver }: BoundUse) => shapeOf(role === "import", receiver);
  const ownerOf = ({ file, scope }: BoundUse) => file.ownerOf(scope)?.name;
  const isElsewhere = (each: BoundUse) => Number(ownerOf(each) !== ownerOf(use));
  const alike = uses.filter((each) => formOf(each) === formOf(use)).sort((a, b) => isElsewhere(a) - isElsewhere(b));
  const same = alike.filter((each) => lineOf(each) === lineOf(use));
  const was = same.find(({ args }) => JSON.stringify(args) === JSON.stringify(use.args)) ?? same[0] ?? alike[0];
  return { was, isSame: same.length > 0 };
}
