// `callers`: the calls of a definition, and the uses that may lead to one.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import type { About, Body } from "../question.ts";
import { counted, some } from "../wording.ts";
import { notesOf, unparsedAmong, unseenNotes, unusedNote } from "./notes.ts";
import { isCaller, type Link, ordered, references } from "./references.ts";
import { extrasOf, numbered, page, rowOf } from "./rows.ts";

const filesOf = (links: Link[]) =>
  some(
    links.map(({ file }) => file.path),
    3,
  );

export function callers(question: About<"callers">, targets: Entity[], binder: Binder): Body {
  const { links: all } = references(targets, binder);
  // If nothing else leads to a function, a string with its name is the likeliest way that it is reached.
  const isListed = all.some(isCaller) ? isCaller : ({ role }: Link) => role === "mention";
  const links = ordered(all.filter(isListed));
  const unlisted = all.filter((link) => !isListed(link));
  const inStrings = unlisted.filter(({ role }) => role === "mention");
  const asType = unlisted.filter(({ role, isUnlikely }) => role === "type" && !isUnlikely);
  const unlikely = unlisted.filter(({ role, isUnlikely }) => role === "call" && isUnlikely);
  const { rows, counts } = page(links, question);
  const asked = numbered(targets);
  return {
    uses: rows.map((link) => ({ ...rowOf(link, asked), ...extrasOf(link, links.length, question.details) })),
    ...counts,
    notes: notesOf(
      links.length + asType.length + unlikely.length === 0 && unusedNote(question.symbol, targets, unlisted, binder),
      asType.length > 0 && `Not listed: ${counted(asType.length, "use")} as a type, in ${filesOf(asType)}.`,
      unlikely.length > 0 &&
        `Not listed: ${counted(unlikely.length, "call")} of a method of that name on an unknown receiver, in ${filesOf(unlikely)}.`,
      inStrings.length > 0 &&
        `Not listed: ${counted(inStrings.length, "string")} with that word, in ${filesOf(inStrings)}.`,
      ...unseenNotes(
        binder.project,
        unparsedAmong(links),
        targets.map(({ name }) => name),
      ),
    ),
  };
}
