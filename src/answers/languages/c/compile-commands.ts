// The folders in which the compiler looks for headers, as a compile_commands.json lists them.
import { posix } from "node:path";
import { joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";

const NAME = "compile_commands.json";
/** Git usually ignores the file, so it is looked for where builds put it. */
const USUAL_FOLDERS = ["", "build", "builddir", "out", "build/debug", "cmake-build-debug"];
const OPTION = /^(?:-I|\/I|-iquote|-isystem|-idirafter)(.*)$/;

interface Command {
  directory: string;
  file: string;
  arguments?: string[];
  command?: string;
}

function parseCommands(text: string): Command[] {
  return (JSON.parse(text) as Command[]).filter(
    ({ directory, file }) => typeof directory === "string" && typeof file === "string",
  );
}

function foldersOf({ arguments: given, command }: Command): string[] {
  const split = () =>
    String(command)
      .match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g)
      ?.map((word) => word.replace(/["']/g, ""));
  const words = Array.isArray(given) ? given.map(String) : (split() ?? []);
  return words.flatMap((word, at) => {
    const folder = OPTION.exec(word)?.[1];
    return folder === undefined ? [] : folder || (words[at + 1] ?? []);
  });
}

const slashed = (path: string) => path.replaceAll("\\", "/").replace(/^[A-Za-z]:/, "");

/** The folders for the file at a path, from the root and in order. Undefined if no command compiles it. */
export function includeFolders(path: string, project: Project): string[] | undefined {
  const root = slashed(project.sources.root);
  const inProject = (...parts: string[]) => posix.relative(root, posix.resolve(root, ...parts.map(slashed)));
  const commands = project.once("c compile commands", () => {
    const paths = [...USUAL_FOLDERS.map((folder) => joined(folder, NAME)), ...project.pathsNamed(NAME)];
    const found = paths.find((each) => project.manifest(each, parseCommands));
    return Map.groupBy((found && project.manifest(found, parseCommands)) || [], ({ directory, file }) =>
      inProject(directory, file),
    );
  });
  const folders = commands
    .get(path)
    ?.flatMap((command) => foldersOf(command).map((folder) => inProject(command.directory, folder)));
  return folders && [...new Set(folders)];
}
