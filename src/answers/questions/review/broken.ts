// What a change broke. A use counts if it has a fault now, and had none in the earlier state.
import type { Entity } from "../../binding/entity.ts";
import { holderOf, isType, qualifiedName } from "../../binding/entity.ts";
import { judgeFor } from "../../binding/judge.ts";
import type { BoundUse } from "../../binding/ruling.ts";
import { type SourceFile, wordOf } from "../../binding/source-file.ts";
import { entitiesIn } from "../../binding/values.ts";
import { bind, hitsIn, type Place } from "../hits.ts";
import { formOf, mayMean } from "../mentions.ts";
import type { Changed } from "./changed.ts";
import { type Comparison, codeEdits, newLines } from "./comparison.ts";
import { type Fault, faultOf, misfitAmong } from "./faults.ts";
import { brokenOverrides } from "./overrides.ts";
import { moduleWord, type Suspect, suspectsOf } from "./suspects.ts";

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

/** A method that implemented a trait from outside the type, which a macro may now do. */
const mayBeDerived = (member: Entity) => holderOf(member)?.kind === "extension" && !!holderOf(member)?.bases;

const lineOf = ({ file, at }: Place) => file.lineText(file.lineAt(at)).trim();
const shapeOf = ({ receiver, role }: BoundUse) =>
  JSON.stringify([role === "import", receiver], (_, part) => (typeof part === "number" ? 0 : part));

/** What a use was in the earlier state: the same one, or in an edited line one that is written alike. */
function earlierUse(use: BoundUse, { before }: Comparison): { was: BoundUse; isSame: boolean } | undefined {
  const file = before.project.files.get(use.file.path);
  const uses = file ? hitsIn(file, use.name, [], before).flatMap((hit) => hit.uses) : [];
  const alike = uses.filter((each) => shapeOf(each) === shapeOf(use));
  const same =
    file?.text === use.file.text
      ? uses.filter(({ at, role }) => at === use.at && role === use.role)
      : alike.filter((each) => lineOf(each) === lineOf(use));
  const was = same.find(({ args }) => JSON.stringify(args) === JSON.stringify(use.args)) ?? same[0] ?? alike[0];
  return was && { was, isSame: same.length > 0 };
}

export function brokenBy(changed: Changed[], comparison: Comparison): Breakage[] {
  const { before, after } = comparison;
  const edits = codeEdits(comparison.edits);
  const linesOf = new Map(edits.map((edit) => [edit.path, newLines(edit)]));
  const isNew = ({ file, at }: Place) => linesOf.get(file.path)?.has(file.lineAt(at)) ?? false;
  const movedTo = new Map(changed.flatMap((each) => (each.change === "moved" ? [[each.before, each.after]] : [])));
  const isConfigured = comparison.edits.length > edits.length;

  /** Whether the change may supply the name in a way that we cannot see: through a string, a macro or a wildcard. */
  function mayBeSupplied(name: string, meant: Entity[]): boolean {
    const isHidden = (file: SourceFile) =>
      file.has(wordOf(name)) &&
      hitsIn(file, name, [], after).some((hit) => isNew(hit) && hit.region && formOf(hit) !== "prose");
    const isOpen = (file: SourceFile) =>
      file.unparsed ||
      file.language.modules.mayHaveMore?.(file) ||
      file
        .entitiesNamed("*")
        .some(
          (each) =>
            isNew(each) &&
            after.evaluate(each.value, file, "type").some(({ is }) => is !== "module" && is !== "declared"),
        );
    return edits.some(
      ({ after: file, path }) =>
        file && (isHidden(file) || (meant.some((each) => each.file.path === path) && isOpen(file))),
    );
  }

  function whyGone([meant]: Entity[]): string {
    const moved = movedTo.get(meant);
    if (moved) return `has moved to ${moved.file.path}`;
    const stays =
      meant &&
      after.project.files
        .get(meant.file.path)
        ?.entitiesNamed(meant.name)
        .some((each) => each.range && qualifiedName(each) === qualifiedName(meant));
    return stays ? "can no longer be reached this way: an import, an export or a base is gone" : "is gone";
  }

  function ofUnbound(use: BoundUse, fault: Fault, { gone }: Suspect): Omit<Breakage, keyof Place> | undefined {
    const { was } = earlierUse(use, comparison) ?? {};
    const wasBound = was && faultOf(was, before)?.kind !== "unbound";
    const match = was && gone.length > 0 ? judgeFor(gone, before)(was) : undefined;
    const meant = wasBound
      ? entitiesIn(was.values)
      : was
        ? (match?.doubt !== "unlikely" && match?.targets) || []
        : gone;
    if ((!wasBound && meant.length === 0) || (use.file.unparsed && isNew(use))) return undefined;
    // A dependency's name is gone only where its import is.
    if (meant.length === 0 && use.receiver !== undefined && !fault.isMissing) return undefined;
    const isOptional = use.file.entitiesNamed(use.name).some(({ optional, kind }) => optional && kind === "import");
    const wasSure = wasBound ? was.values.every(({ is }) => is !== "unknown") : !was && !!fault.isMissing;
    const isSure =
      wasSure &&
      fault.isSure &&
      !isOptional &&
      !meant.some(mayBeDerived) &&
      !mayBeSupplied(use.name, meant) &&
      !(isConfigured && meant.length === 0 && use.role === "import");
    return {
      name: meant[0] ? qualifiedName(meant[0]) : use.name,
      problem: meant.length > 0 ? whyGone(meant) : "is no longer imported",
      isSure,
    };
  }

  /** An import of a file that is gone is taken for that of a dependency, and a removed function for a built-in. */
  function fellOutside(use: BoundUse): Fault | undefined {
    const isOutside = use.values.every((value) => value.is === "external" && !value.receiver);
    const { was, isSame } = (isOutside && !linesOf.has(use.file.path) && earlierUse(use, comparison)) || {};
    if (!isSame || !was?.values.every(({ is }) => is === "declared")) return undefined;
    return {
      kind: "unbound",
      problem: "is gone",
      isSure: !isConfigured && use.values.every((it) => it.is === "external" && !it.standard),
    };
  }

  function weigh(use: BoundUse, suspect: Suspect): Breakage[] {
    const { file, at, scope, name: word } = use;
    const found = (what: Omit<Breakage, keyof Place> | undefined): Breakage[] =>
      what ? [{ file, at, scope, word, ...what, isSure: what.isSure && !use.doubt && !file.unparsed }] : [];
    const own = faultOf(use, after) ?? fellOutside(use);
    const gone = own?.kind === "unbound" ? ofUnbound(use, own, suspect) : undefined;
    if (gone) return found({ ...gone, wasOutside: !faultOf(use, after) });
    // A call that is not bound may be of a function that no longer takes it.
    const match =
      own?.kind === "unbound" && suspect.reshaped.length > 0
        ? judgeFor(suspect.reshaped, after)({ ...use, args: undefined })
        : undefined;
    const guessed = match && match.doubt !== "unlikely" ? misfitAmong(use, match.targets, after) : undefined;
    const fault = own?.kind === "unbound" ? guessed && { ...guessed, isSure: false } : own;
    const { was, isSame } = (fault && earlierUse(use, comparison)) || {};
    if (!fault || (was && isSame && faultOf(was, before)?.kind === fault.kind)) return [];
    const earlier = changed.flatMap(
      (each) => (each.after && guessed?.callees?.includes(each.after) && each.before) || [],
    );
    if (was && guessed && misfitAmong(was, earlier, before)) return [];
    const [entity] = fault.callees ?? entitiesIn(use.values);
    const named = entity?.kind === "constructor" ? (entitiesIn(use.values).find(isType) ?? entity) : entity;
    return found({ name: named ? qualifiedName(named) : word, problem: fault.problem, isSure: fault.isSure });
  }

  function ofSuspect(suspect: Suspect): Breakage[] {
    const { name, paths, gone } = suspect;
    const isLost = () => gone.some((each) => each.name === name) && after.project.definitions(name).length === 0;
    return [...paths]
      .flatMap((path) => after.project.files.get(path) ?? [])
      .flatMap((file) => hitsIn(file, name, [], after))
      .flatMap((hit) => {
        const form = formOf(hit);
        const meant =
          form !== "prose" && form !== "word" && !isNew(hit) && gone.find((each) => mayMean(form, hit, each));
        if (!meant) return hit.uses.filter(({ role }) => role !== "repeat").flatMap((use) => weigh(use, suspect));
        return isLost()
          ? [{ file: hit.file, at: hit.at, name: qualifiedName(meant), problem: "is gone", isSure: false }]
          : [];
      });
  }

  /** A new call may not fit a function that has not changed. */
  const ofNewCalls = edits.flatMap(({ after: file }) =>
    (file?.allOccurrences() ?? [])
      .filter((use) => use.role === "call" && isNew({ file: file as SourceFile, at: use.at }))
      .flatMap((use) =>
        weigh(bind(use, file as SourceFile, after), { name: use.name, paths: new Set(), gone: [], reshaped: [] }),
      )
      .filter(({ isSure }) => isSure),
  );

  /** An import of a whole module, or for its effects, uses no name. */
  const ofDeletedModules = edits.flatMap(({ path, before: deleted, after: kept }) => {
    if (kept || !deleted) return [];
    const word = moduleWord(path);
    return after.project.codeWith(word, deleted.language.family).flatMap((file): Breakage[] => {
      const earlier = before.project.files.get(file.path);
      const loads = (each: SourceFile, binder: typeof after) => file.language.testing?.loads?.(each, binder) ?? [];
      const at = file
        .offsetsOf(word)
        .find(
          (offset) =>
            /\b(?:import|from|require|use)\b/.test(lineOf({ file, at: offset })) &&
            !isNew({ file, at: offset }) &&
            file.regionAt(offset)?.kind !== "comment",
        );
      const isLost =
        earlier &&
        loads(earlier, before).includes(deleted) &&
        !loads(file, after).some((each) => moduleWord(each.path) === word);
      return isLost && at !== undefined
        ? [
            {
              file,
              at,
              name: path,
              problem: "is gone",
              isSure: !isConfigured && !/^\s/.test(file.lineText(file.lineAt(at))),
            },
          ]
        : [];
    });
  });

  return [
    ...suspectsOf(changed, comparison).flatMap(ofSuspect),
    ...ofNewCalls,
    ...ofDeletedModules,
    ...brokenOverrides(changed, comparison),
  ];
}
