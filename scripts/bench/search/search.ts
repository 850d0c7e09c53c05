// Part `search`: finding and reading code, with no model, beside codegraph and grep.
// - By a sentence: the first of a function's doc comment, on a copy in which no function has one. The function must be
//   among the first five.
// - By shuffled parts: those of its name, in lower case and another order. One of that name must be among the first
//   three. In both trials grep gets help: its lines are ranked by how many rare words they hold, and any line inside
//   the function counts.
// - Bytes: the text of `search`, `show` and `callers` for a function that is called, against `codegraph explore`, and
//   against `git grep -nw` with one read of the function's file. All three start from the exact name.
// - Time: served `show`, `outline` and `search` on Django for eleven names, in turns with `git grep -nw`.
import { packageNamed } from "../answers/packages.ts";
import { isPicked } from "../flags.ts";
import { scoreEach } from "../groups.ts";
import type { Row } from "../measure.ts";
import { BYTES } from "./bytes.ts";
import { BY_PARTS, BY_SENTENCE } from "./ranking.ts";
import { benchReadingTime } from "./speed.ts";

const PROJECTS = ["flask", "hyperkitty", "click", "rxjs", "volto", "gin", "client_golang", "jsoup", "commons-lang"];

export async function benchSearch(report: (row: Row) => void): Promise<void> {
  const projects = PROJECTS.map(packageNamed);
  await scoreEach(projects, BY_SENTENCE, report);
  await scoreEach(projects, BY_PARTS, report);
  await scoreEach(projects, BYTES, report);
  if (isPicked("django")) await benchReadingTime(report);
}
