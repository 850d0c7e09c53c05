// Uses and imports of what a change took away.
import { type Entity, holderOf, qualifiedName } from "../../binding/entity.ts";
import { judgeFor } from "../../binding/judge.ts";
import type { BoundUse } from "../../binding/ruling.ts";
import { type SourceFile, wordOf } from "../../binding/source-file.ts";
import { entitiesIn, isDeclared, type Value } from "../../binding/values.ts";
import { hitsIn } from "../hits.ts";
import { formOf } from "../mentions.ts";
import type { Edit } from "./comparison.ts";
import { type Fault, faultOf } from "./faults.ts";
import { type Breakage, earlierUse, type Finding, lineOf, type Review } from "./review.ts";
import { moduleWord } from "./suspects.ts";

/** A method that implemented a trait from outside its type, which a macro may now do. */
const mayBeDerived = (member: Entity) => holderOf(member)?.kind === "extension" && !!holderOf(member)?.bases;

/** Whether the change may supply the name in a way that we cannot see: through a string, a macro or a wildcard. */
function mayBeSupplied(name: string, meant: Entity[], { after, edits, isNew }: Review): boolean {
  const isHiddenIn = (file: SourceFile) =>
    file.has(wordOf(name)) &&
    hitsIn(file, name, [], after).some((hit) => isNew(hit) && hit.region && formOf(hit) !== "prose");
  const isUnseen = (wildcard: Entity) =>
    isNew(wildcard) &&
    after.evaluate(wildcard.value, wildcard.file, "type").some(({ is }) => is !== "module" && is !== "declared");
  const isOpen = (file: SourceFile) =>
    file.unparsed || file.language.modules.mayHaveMore?.(file) || file.entitiesNamed("*").some(isUnseen);
  return edits.some(
    ({ after: file, path }) =>
      file && (isHiddenIn(file) || (meant.some((each) => each.file.path === path) && isOpen(file))),
  );
}

function whyGone(meant: Entity, { changed, after }: Review): string {
  const moved = changed.find(({ change, before }) => change === "moved" && before === meant)?.after;
  if (moved) return `has moved to ${moved.file.path}`;
  const namesakes = after.project.files.get(meant.file.path)?.entitiesNamed(meant.name) ?? [];
  const stays = namesakes.some((each) => each.range && qualifiedName(each) === qualifiedName(meant));
  return stays ? "is no longer exported, imported or inherited here" : "is gone";
}

/** For a use that names nothing now. `gone` are the definitions that its name may have meant. */
export function ofUnbound(use: BoundUse, fault: Fault, gone: Entity[], review: Review): Finding | undefined {
  const { before, isNew, isConfigured } = review;
  const { was } = earlierUse(use, review);
  const wasBound = was && faultOf(was, before)?.kind !== "unbound";
  const match = was && !wasBound && gone.length > 0 ? judgeFor(gone, before)(was) : undefined;
  const guessed = match?.doubt === "unlikely" ? [] : (match?.targets ?? []);
  // A use that the change wrote is bound as it would have been before, or else is of what its own file had.
  const wouldMean = was ? [] : entitiesIn(before.bindUse(use, use.file)).filter((entity) => gone.includes(entity));
  const inOwnFile = gone.filter(({ file }) => file.path === use.file.path);
  const meant = wasBound ? entitiesIn(was.values) : was ? guessed : wouldMean.length > 0 ? wouldMean : inOwnFile;
  const [first] = meant;
  // A dependency's name is gone only where its import is.
  const hasLostImport = wasBound && (use.receiver === undefined || fault.isMissing);
  if ((!first && !hasLostImport) || (use.file.unparsed && isNew(use))) return undefined;

  const isOptional = use.file.entitiesNamed(use.name).some(({ optional, kind }) => optional && kind === "import");
  const wasSure = wasBound ? was.values.every(({ is }) => is !== "unknown") : wouldMean.length > 0;
  const mayRemain =
    meant.some(mayBeDerived) ||
    mayBeSupplied(use.name, meant, review) ||
    (isConfigured && !first && use.role === "import");
  return {
    name: first ? qualifiedName(first) : use.name,
    problem: first ? whyGone(first, review) : "is no longer imported",
    isSure: wasSure && fault.isSure && !isOptional && !mayRemain,
  };
}

/**
 * A use that is bound, but no longer to code: an import of a file that is gone is taken for that of a dependency, a
 * removed function for a built-in, and a removed method for that of the interface which its class claims to implement.
 */
export function fellThrough(use: BoundUse, gone: Entity[], review: Review): Fault | undefined {
  const isOutside = (value: Value) => value.is === "external" && !value.receiver && !review.isEdited(use.file.path);
  const isOnlyPromised = (value: Value) =>
    value.is === "declared" &&
    value.receiver?.type.kind === "class" &&
    holderOf(value.entity)?.kind === "interface" &&
    use.file.language.dispatch?.comparesByShape;
  if (!use.values.every((value) => isOutside(value) || isOnlyPromised(value))) return undefined;
  const { was, isSame } = earlierUse(use, review);
  if (!isSame || !was?.values.every((value) => isDeclared(value) && gone.includes(value.entity))) return undefined;
  const isSure = !review.isConfigured && use.values.every((value) => value.is === "external" && !value.standard);
  return { kind: "unbound", problem: "is gone", isSure };
}

/** An import of a whole module, or for its effects, uses no name. */
export function importsOfDeleted({ path, before: deleted, after: kept }: Edit, review: Review): Breakage[] {
  const { before, after, isNew, isConfigured } = review;
  if (kept || !deleted) return [];
  const word = moduleWord(path);
  return after.project.codeWith(word, deleted.language.family).flatMap((file) => {
    const earlier = before.project.files.get(file.path);
    const loads = file.language.testing?.loads ?? (() => []);
    const isImport = (at: number) =>
      /\b(?:import|from|require|use)\b/.test(lineOf({ file, at })) &&
      !isNew({ file, at }) &&
      file.regionAt(at)?.kind !== "comment";
    const at = file.offsetsOf(word).find(isImport);
    if (at === undefined || !earlier || !loads(earlier, before).includes(deleted)) return [];
    if (loads(file, after).some((each) => moduleWord(each.path) === word)) return [];
    // An indented import may be one that is only tried.
    return {
      file,
      at,
      name: path,
      problem: "is gone",
      isSure: !isConfigured && !/^\s/.test(file.lineText(file.lineAt(at))),
    };
  });
}
