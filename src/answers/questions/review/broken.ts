// What a change broke. A use counts if it has a fault now, and had none in the earlier state.
import { qualifiedName } from "../../binding/entity.ts";
import { argumentCount, type BoundUse } from "../../binding/ruling.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { bind, hitsIn } from "../hits.ts";
import { formOf, mayMean } from "../mentions.ts";
import { ofFault, ofRedirected, ofUnboundCall } from "./calls.ts";
import type { Changed } from "./changed.ts";
import type { Comparison } from "./comparison.ts";
import { faultOf } from "./faults.ts";
import { fellThrough, importsOfDeleted, ofLostBody, ofUnbound } from "./gone.ts";
import { brokenOverrides } from "./overrides.ts";
import { type Breakage, type Finding, type Review, reviewOf } from "./review.ts";
import { type Suspect, suspectsOf } from "./suspects.ts";

/** A test may make a wrong call on purpose. */
const EXPECTS_FAILURE =
  /(?:raises|assertRaises\w*)\((?:TypeError|AttributeError|ImportError|NameError)|@ts-(?:expect-error|ignore)/;

function placed(use: BoundUse, finding: Finding | undefined): Breakage[] {
  const { file, at, scope, name: word, doubt } = use;
  if (!finding) return [];
  const line = file.lineAt(at);
  const isMeant = [line, line - 1, line - 2].some((each) => each > 0 && EXPECTS_FAILURE.test(file.lineText(each)));
  return [{ file, at, scope, word, ...finding, isSure: finding.isSure && !doubt && !file.unparsed && !isMeant }];
}

function findingFor(use: BoundUse, { gone, reshaped }: Suspect, review: Review): Finding | undefined {
  const fault = faultOf(use, review.after);
  // A class that declares no constructor has one that takes nothing.
  const mayBeImplicit = use.name === use.file.language.construction?.constructorName && argumentCount(use) === 0;
  if (fault?.kind === "unbound" && mayBeImplicit) return undefined;
  if (fault?.kind === "unbound") return ofUnbound(use, fault, gone, review) ?? ofUnboundCall(use, reshaped, review);
  if (fault) return ofFault(use, fault, review);
  const fallen = fellThrough(use, gone, review);
  const finding = fallen && ofUnbound(use, fallen, gone, review);
  return finding ? { ...finding, wasOutside: true } : (ofLostBody(use, gone, review) ?? ofRedirected(use, review));
}

function ofSuspect(suspect: Suspect, review: Review): Breakage[] {
  const { name, paths, gone } = suspect;
  const { after, isNew } = review;
  const isLost = () => gone.some((each) => each.name === name) && after.project.definitions(name).length === 0;
  return [...paths]
    .flatMap((path) => after.project.files.get(path) ?? [])
    .flatMap((file) => hitsIn(file, name, [], after))
    .flatMap((hit) => {
      const form = formOf(hit);
      const mentioned =
        form !== "prose" && form !== "word" && !isNew(hit) && gone.find((each) => mayMean(form, hit, each));
      if (mentioned && isLost())
        return { file: hit.file, at: hit.at, name: qualifiedName(mentioned), problem: "is gone", isSure: false };
      // One word may be looked up in two ways, as the label of a case is. It is sound if either finds it.
      const isSound = ({ role }: BoundUse) =>
        hit.uses.length > 1 && hit.uses.some((use) => use.role === role && !faultOf(use, after));
      return hit.uses.flatMap((use) =>
        use.role === "repeat" || isSound(use) ? [] : placed(use, findingFor(use, suspect, review)),
      );
    });
}

/** A new call may not fit a function that has not changed. */
function ofNewCalls(file: SourceFile, review: Review): Breakage[] {
  return file
    .allOccurrences()
    .filter(({ role, at }) => role === "call" && review.isNew({ file, at }))
    .map((occurrence) => bind(occurrence, file, review.after))
    .flatMap((use) => {
      const fault = faultOf(use, review.after);
      return fault?.isSure && fault.kind !== "unbound" ? placed(use, ofFault(use, fault, review)) : [];
    });
}

export function brokenBy(changed: Changed[], comparison: Comparison): Breakage[] {
  const review = reviewOf(changed, comparison);
  return [
    ...suspectsOf(changed, comparison).flatMap((suspect) => ofSuspect(suspect, review)),
    ...review.edits.flatMap((edit) => (edit.after ? ofNewCalls(edit.after, review) : importsOfDeleted(edit, review))),
    ...brokenOverrides(review),
  ];
}
