// Which files cgc reads, as the probe reports it.

export interface Rules {
  /** Extensions that cgc parses. */
  parsed: string[];
  /** Extensions and names that get a bare File node, whatever they hold. */
  bare: string[];
  bareNames: string[];
  /** Read outside discovery, so no ignore rule applies. A trailing `*` matches any ending. */
  buildFiles: string[];
  /** Bare files that a parser reads too. */
  parserInputs: string[];
  defaultPatterns: string[];
  /** In lower case. */
  ignoredFolders: string[];
  contextIgnoreFile: string;
  /** What cgc would put into that file if it is missing. */
  contextPatterns: string[];
  /** cgc's own settings, a change to which may change all of the above. */
  settingsFiles: string[];
  /** `cgc index` itself chooses the files, as it does without the bridge, so git's further rules do not apply. */
  plainCgc?: boolean;
  /** The setting `index.followLinks`: links may lead out of the project and its git repository. */
  followLinks?: boolean;
}

/** "xml" is a build file only if it turns out to be a MyBatis mapper. */
export type FileKind = "content" | "bare" | "build" | "xml";

export function fileKinds(rules: Rules): (name: string) => FileKind | undefined {
  const parsed = new Set(rules.parsed);
  const bare = new Set(rules.bare);
  const prefixes = rules.buildFiles.filter((name) => name.endsWith("*")).map((name) => name.slice(0, -1));
  return (name) => {
    const dot = name.lastIndexOf(".");
    const extension = dot > 0 ? name.slice(dot) : "";
    if (parsed.has(extension)) return "content";
    const build = rules.buildFiles.includes(name) || prefixes.some((prefix) => name.startsWith(prefix));
    if (bare.has(extension) || rules.bareNames.includes(name)) {
      return build || rules.parserInputs.includes(name) ? "content" : "bare";
    }
    if (build || name.endsWith("Mapper.xml")) return "build";
    return name.endsWith(".xml") ? "xml" : undefined;
  };
}
