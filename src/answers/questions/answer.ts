// Hands each question to the file that answers it, after finding the definitions that it is about.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import type { About, Answer, Body, Question } from "../question.ts";
import { allReferences } from "./all-references.ts";
import { callees } from "./callees.ts";
import { callers } from "./callers.ts";
import { changes } from "./changes.ts";
import { type Found, findDefinitions, partsOf } from "./definitions.ts";
import { impact } from "./impact.ts";
import { unparsedAmong, unseenNotes } from "./notes.ts";
import { outline } from "./outline.ts";
import { path } from "./path.ts";
import { isCaller, ordered, references } from "./references.ts";
import type { History } from "./review/comparison.ts";
import { definitionOf, extrasOf, page, rowOf } from "./rows.ts";
import { search } from "./search.ts";
import { show } from "./show.ts";
import { symbol } from "./symbol.ts";
import { tests } from "./tests.ts";

type AboutOne = About<"symbol" | "callers" | "callees" | "impact" | "references">;

/** A name with no definition may still be used: it is a dependency's, was deleted, or is defined in unparsed source. */
function aboutUndefined(question: AboutOne, { notes, hasNamesakes, mentions }: Found, binder: Binder): Body {
  const word = partsOf(question.symbol).at(-1) ?? "";
  const isListed = !hasNamesakes || mentions.length > 0;
  if (question.question === "references" && isListed) {
    const body = allReferences(question, [], binder);
    return { ...body, notes: [...notes, ...body.notes] };
  }
  const wantsUses = isListed && (question.question === "callers" || question.question === "impact");
  const links = ordered(wantsUses ? references([], binder, { word }).links.filter(isCaller) : mentions);
  const { rows, counts } = page(links, question);
  const uses = rows.map((link) => ({ ...rowOf(link, new Map()), ...extrasOf(link, links.length) }));
  return { uses, ...counts, notes: [...notes, ...unseenNotes(binder.project, unparsedAmong(links), [word])] };
}

function aboutDefined(question: AboutOne, entities: Entity[], binder: Binder): Body {
  switch (question.question) {
    case "symbol":
      return symbol(question, entities, binder);
    case "callers":
      return callers(question, entities, binder);
    case "references":
      return allReferences(question, entities, binder);
    case "callees":
      return callees(question, entities, binder);
    case "impact":
      return impact(question, entities, binder);
  }
}

function aboutOne(question: AboutOne, binder: Binder): Answer {
  const found = findDefinitions(question, binder);
  const { entities, mentions } = found;
  const body = entities.length > 0 ? aboutDefined(question, entities, binder) : aboutUndefined(question, found, binder);
  const known = entities.length + mentions.length > 0;
  return {
    question: question.question,
    symbol: question.symbol,
    known,
    definitions: body.definitions ?? entities.map(definitionOf),
    ...body,
  };
}

function answerOf(question: Question, binder: Binder, history: History): Answer {
  switch (question.question) {
    case "search":
      return search(question, binder);
    case "outline":
      return outline(question, binder);
    case "show":
      return show(question, binder);
    case "path":
      return path(question, binder);
    case "changes":
      return changes(question, history(question.since));
    case "tests":
      return tests(question, binder, history);
    default:
      return aboutOne(question, binder);
  }
}

export function answer(question: Question, binder: Binder, history: History): Answer {
  const found = answerOf(question, binder, history);
  const offset = (question.question !== "path" && question.question !== "show" && question.offset) || 0;
  if (found.total > 0 && offset >= found.total)
    found.notes.push(`There are only ${found.total}, so none from ${offset} on.`);
  return found;
}
