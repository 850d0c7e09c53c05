// `search`: the definitions that fit some words, best first.
import type { Binder } from "../binding/binder.ts";
import type { About, Answer } from "../question.ts";
import { filesAt } from "./definitions.ts";
import { notesOf, unseenNotes } from "./notes.ts";
import { filesFor, rank } from "./ranking/rank.ts";
import { documented, page } from "./rows.ts";

const SEARCH_LIMIT = 10;
/** A row that scores less than this part of the best is no answer. */
const LEAST_SHARE = 0.05;
/** Without a `limit`, the first page ends where the scores drop to this part of the best. */
const CLIFF = 0.15;

export function search(question: About<"search">, { project }: Binder): Answer {
  const { words, file } = question;
  const code = (file ? filesAt(file, project) : project.sources.files).filter(({ content }) => content.isParsed);
  const { files, isCut } = filesFor(words, code, project.budgets.wholeProjectBytes);
  const ranked = rank(
    words,
    files,
    code.reduce((sum, { content }) => sum + content.size, 0),
  );
  const above = (share: number) => ranked.filter(({ score }) => score >= share * (ranked[0]?.score ?? 0));
  const limit = question.limit ?? (question.offset ? SEARCH_LIMIT : Math.min(SEARCH_LIMIT, above(CLIFF).length));
  const { rows, counts } = page(question.limit ? ranked : above(LEAST_SHARE), { ...question, limit });
  return {
    question: "search",
    symbol: words,
    known: ranked.length > 0,
    definitions: rows.map(({ entity }) => documented(entity)),
    uses: [],
    ...counts,
    notes: notesOf(
      ranked.length === 0 &&
        `No definition${file ? ` in ${file}` : ""} has any of these words. Try others, or grep for text outside code.`,
      isCut &&
        `The project is large, so only the ${files.length} files that have most of these words were ranked. A folder as file narrows the search.`,
      ...(ranked.length === 0 ? unseenNotes(project, []) : []),
    ),
  };
}
