// cgc's rules and a workspace's ignore files, put together: does this path count?
import { ignorePatterns } from "./ignore-files.ts";
import { ignoreTest } from "./patterns.ts";
import { type FileKind, fileKinds, type Rules } from "./rules.ts";

export interface Selection {
  entersFolder(path: string, name: string): boolean;
  kindOf(path: string, name: string): FileKind | undefined;
}

export function selectionFor(root: string, rules: Rules): Selection {
  const isIgnored = ignoreTest(ignorePatterns(root, rules));
  const kindByName = fileKinds(rules);
  return {
    entersFolder: (path, name) => !rules.ignoredFolders.includes(name.toLowerCase()) && !isIgnored(`${path}/`),
    kindOf(path, name) {
      const kind = kindByName(name);
      return (kind === "content" || kind === "bare") && isIgnored(path) ? undefined : kind;
    },
  };
}
