// Ignore patterns as cgc reads them. It differs from git in small ways, so no gitignore library agrees with it:
// a negation can bring back a file under an ignored name, `**` spans folders anywhere, and a BOM is part of the line.

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends lines at these
const LINE_END = /[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python strips these, and no BOM
const PADDING = /^[\t\x1f\p{Zs}]+|[\t\x1f\p{Zs}]+$/gu;
const GLOB_PART = /\\(.)|\[(?=(!?))\2(?=(\]?))(\3[^\]]*)\]|./gsu;

export const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export function patternsIn(text: string): string[] {
  return text
    .split(LINE_END)
    .map((line) => line.replace(PADDING, ""))
    .filter((line) => line !== "" && !line.startsWith("#"));
}

function globSource(glob: string): string {
  return glob.replace(GLOB_PART, (part, escaped?: string, negated?: string, _?: string, members?: string) => {
    if (members !== undefined) return `[${negated ? "^" : ""}${members.replace(/[\\^[\]]/g, "\\$&")}]`;
    if (part === "*") return "[^/]*";
    return part === "?" ? "[^/]" : literal(escaped ?? part);
  });
}

function gap(before: string, after: string): string {
  if (before === "") return after === "" ? ".*" : "(?:.*/)?";
  return after === "" ? "/.*" : "/(?:.*/)?";
}

function patternSource(pattern: string): string {
  const folderOnly = pattern.endsWith("/");
  const body = folderOnly ? pattern.slice(0, -1) : pattern;
  const pieces = body.split("**").map((piece) => globSource(piece.replace(/^\/+|\/+$/g, "")));
  const joined = pieces.map((piece, at) => (at === 0 ? piece : gap(pieces[at - 1] ?? "", piece) + piece)).join("");
  return `${body.includes("/") ? "^" : "(?:^|/)"}${joined}${folderOnly ? "/" : "(?:/|$)"}`;
}

/** Text that every path which matches must contain. */
function requiredText(glob: string): string {
  const [plain = ""] = glob.split(/[[\\]/);
  return plain.split(/[*?/]/).reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

/** False for a path that none of the globs can match. That is most paths, and plain text finds it out much sooner. */
export function prefilter(globs: string[]): RegExp {
  return new RegExp([...new Set(globs.map((glob) => literal(requiredText(glob))))].join("|"), "i");
}

/** The paths of the `!` patterns that have no wildcard, with no slash at either end. */
export function negatedPaths(patterns: string[]): string[] {
  return patterns.flatMap((pattern) => {
    const path = /^!\/?((?:[^\\*?[]|\\.)+?)(?:\/|\/\*\*)?$/s.exec(pattern)?.[1];
    return path?.replace(/\\(.)/gs, "$1") ?? [];
  });
}

/**
 * Takes a root-relative path, with a trailing slash for a folder.
 * The last pattern that matches wins, and "kept" means that it begins with `!`.
 */
export function ignoreTest(patterns: string[]): (path: string) => "ignored" | "kept" | undefined {
  const rules = patterns.flatMap((pattern) => {
    const negated = pattern.startsWith("!");
    const glob = negated ? pattern.slice(1) : pattern;
    try {
      return [{ negated, required: requiredText(glob), expression: new RegExp(patternSource(glob), "su") }];
    } catch {
      return []; // Such as a range that runs backwards; cgc drops the pattern too.
    }
  });
  const anyClue = prefilter(patterns.map((pattern) => pattern.replace(/^!/, "")));
  return (given) => {
    const path = given.includes("\\") ? given.replaceAll("\\", "/").replace(/^\/+/, "") : given;
    if (!anyClue.test(path)) return undefined;
    const last = rules.findLast(({ required, expression }) => path.includes(required) && expression.test(path));
    return last && (last.negated ? "kept" : "ignored");
  };
}
