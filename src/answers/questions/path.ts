// `path`: a chain of calls from one definition to another.
import type { Binder } from "../binding/binder.ts";
import type { About, Answer } from "../question.ts";
import { counted } from "../wording.ts";
import { findDefinitions } from "./definitions.ts";
import { userOf } from "./hits.ts";
import { notesOf, unparsedAmong, unseenNotes } from "./notes.ts";
import { CUT_NOTE, reach, type Step, stepRow } from "./reach.ts";
import { definitionOf, extrasOf, numbered } from "./rows.ts";

export function path(question: About<"path">, binder: Binder): Answer {
  const { project } = binder;
  const from = findDefinitions({ ...question, symbol: question.from }, binder);
  const to = findDefinitions({ symbol: question.to }, binder);
  const definitions = [...from.entities, ...to.entities];
  const known = from.entities.length > 0 && to.entities.length > 0;
  const head = {
    question: "path",
    symbol: `${question.from} -> ${question.to}`,
    known,
    definitions: definitions.map(definitionOf),
  } as const;
  const names = [question.from, question.to];
  if (!known) {
    const unparsed = unparsedAmong([...from.mentions, ...to.mentions]);
    return {
      ...head,
      uses: [],
      total: 0,
      notes: [...from.notes, ...to.notes, ...unseenNotes(project, unparsed, names)],
    };
  }

  // Code in an inner function counts for the function around it, and a method's for its class.
  const startsHere = ({ link }: Step) => {
    for (let owner = userOf(link); owner; owner = link.file.ownerOf(owner.scope))
      if (from.entities.includes(owner)) return true;
    return false;
  };
  const { steps, isCut } = reach(to.entities, question.depth ?? Number.POSITIVE_INFINITY, binder, startsHere);
  const chain: Step[] = [];
  for (let step = steps.find(startsHere); step; step = step.next) chain.push(step);
  const unseen = unseenNotes(project, unparsedAmong((chain.length > 0 ? chain : steps).map(({ link }) => link)), names);
  if (chain.length === 0) {
    const within = question.depth === undefined ? "" : ` within ${counted(question.depth, "step")}`;
    const none = `No path from ${question.from} to ${question.to} was found${within}${unseen.length > 0 ? " in the parsed source" : ""}.`;
    return { ...head, uses: [], total: 0, notes: notesOf(none, isCut && CUT_NOTE, ...unseen) };
  }
  const uses = chain.map((step) => ({
    ...stepRow({ ...step, reason: step.link.reason }, numbered(definitions)),
    ...extrasOf(step.link, Number.POSITIVE_INFINITY, question.details),
  }));
  return { ...head, uses, certainty: chain[0]?.reason ? "possible" : "sure", total: uses.length, notes: unseen };
}
