// `references`: every place that a rename or a move would have to look at.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import { wordOf } from "../binding/source-file.ts";
import type { About, Body, Use } from "../question.ts";
import { partsOf } from "./definitions.ts";
import type { Hit } from "./hits.ts";
import { notesOf, unparsedAmong, unseenNotes, unusedNote } from "./notes.ts";
import { byPosition, type Link, lineKeyOf, ordered, references } from "./references.ts";
import { extrasOf, numbered, page, placeOf, rowOf } from "./rows.ts";

const KINDS: Partial<Record<Link["role"], Use["kind"]>> = {
  import: "import",
  type: "type",
  write: "write",
  override: "override",
  declaration: "declaration",
};

export function allReferences(question: About<"references">, targets: Entity[], binder: Binder): Body {
  const word = wordOf(partsOf(question.symbol).at(-1) ?? "");
  const found = references(targets, binder, { declarations: true, word });
  const links = ordered(found.links);
  const listed = new Set([...links, ...targets].map(lineKeyOf));
  const onNewLines = (hits: Hit[]) =>
    hits.toSorted(byPosition).filter((hit) => !listed.has(lineKeyOf(hit)) && listed.add(lineKeyOf(hit)));
  const [elsewhere, comments] = [onNewLines(found.elsewhere), onNewLines(found.comments)];
  const asked = numbered(targets);
  const removed = (kind: Use["kind"], reason: string) => (hit: Hit) => ({
    place: hit,
    row: (): Use => ({ ...placeOf(hit), kind, certainty: "possible", definition: null, reason }),
  });
  const all = [
    ...links.map((link) => ({
      place: link,
      row: () => ({ ...rowOf(link, asked), ...(KINDS[link.role] && { kind: KINDS[link.role] }) }),
    })),
    ...(question.all ? elsewhere.map(removed("elsewhere", "something else of that name")) : []),
    ...(question.all ? comments.map(removed("comment", "a comment or prose")) : []),
  ];
  const { rows, counts } = page(all, question);
  return {
    uses: rows.map(({ place, row }) => ({ ...row(), ...extrasOf(place, all.length) })),
    ...counts,
    omitted: question.all ? { comments: 0, elsewhere: 0 } : { comments: comments.length, elsewhere: elsewhere.length },
    notes: notesOf(
      links.length === 0 && targets.length > 0 && unusedNote(question.symbol, targets, [], binder),
      ...unseenNotes(binder.project, unparsedAmong(links), [word]),
    ),
  };
}
