// Go: packages are folders, and a type fits an interface by having its methods.
import { type Entity, folderOf, holderOf, isType, joined, type Project } from "../binding/project.ts";
import { type External, external, moduleValue, notDeclared, UNKNOWN_VALUE, type Value } from "../binding/values.ts";
import { SYNTAX_ERROR } from "../facts/facts.ts";
import { collectGo, OWN_NAME } from "./go-facts.ts";
import { isCapitalised, type Language, wordSet } from "./language.ts";

const PREDECLARED =
  wordSet(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete error
  float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint
  uint8 uint16 uint32 uint64 uintptr`);
/** Methods of the standard library's interfaces, which the project's own types commonly implement. */
const INTERFACE_METHODS =
  wordSet(`Accept Close Deadline Done Enabled Err Error Flush Format Handle Hijack IsDir Len Less
  Lock MarshalBinary MarshalJSON MarshalText ModTime Mode Name Open Pop Push Read ReadAt ReadByte ReadDir ReadFrom Reset
  RoundTrip Scan Seek ServeHTTP Size Stat String Sum Swap Sys Unlock UnmarshalBinary UnmarshalJSON UnmarshalText Unwrap
  Value Write WriteAt WriteByte WriteHeader WriteString WriteTo`);
const INTERFACE_NAME =
  /(?:er|er[A-Z]\w*|Context|Conn|FS|File|FileInfo|DirEntry|Hash\d*|Interface|Addr|Source|Image|TB|Node|Value|error|Error|Block|Signal)$/;
const CONCRETE =
  /^(?:bufio|bytes|strings|json|xml|csv|gzip|tar|zip|os|log|reflect|template|time|atomic|httptest|tabwriter)$/;
const GENERIC_PACKAGES = wordSet("slices maps cmp iter unique weak sync");

const filesByFolder = (project: Project) =>
  project.once("go folders", () =>
    Map.groupBy(
      [...project.files.values()].filter(({ language }) => language === go),
      ({ path }) => folderOf(path),
    ),
  );

function importedFolders(path: string, project: Project): { folders: string[]; isGuess: boolean } {
  const folders = filesByFolder(project);
  const modules = project.manifestsNamed("go.mod", (text) => /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1]);
  const inModules = [...modules].flatMap(([folder, name]) =>
    name && `${path}/`.startsWith(`${name}/`) ? joined(folder, `.${path.slice(name.length)}`) : [],
  );
  const known = [...new Set([...inModules, joined("vendor", path)])].filter((folder) => folders.has(folder));
  if (known.length > 0 || modules.has("")) return { folders: known, isGuess: false };
  // With no go.mod at the root, only the end of the path tells.
  const alike = [...folders.keys()].filter(
    (folder) => path.includes(".") && (folder === "" || path.endsWith(`/${folder}`)),
  );
  return { folders: alike.sort((a, b) => b.length - a.length).slice(0, 1), isGuess: true };
}

/** The name of the package that an import of a folder gives. A `main` beside another is a script that is not built. */
function importedName(folder: string, project: Project): string | undefined {
  return project.once(`go package ${folder}`, () => {
    const names = (filesByFolder(project).get(folder) ?? [])
      .filter(({ path, unparsed }) => !path.endsWith("_test.go") && (!unparsed || unparsed === SYNTAX_ERROR))
      .map(({ outline }) => outline.package);
    return names.find((name) => name !== "main" && name !== "documentation") ?? names[0];
  });
}

function mayStandFor({ name, standard, exact, of }: External, target: Entity): boolean {
  if (exact || !isCapitalised(target.name)) return false;
  if (!standard) return true;
  if (name === "") return INTERFACE_METHODS.has(target.name);
  return INTERFACE_NAME.test(name) && !CONCRETE.test(of ?? "") && !/^(?:Header|Server|Logger|Timer|Ticker)$/.test(name);
}

/** A module's id is `FOLDER NAME`, with no name for whichever package can be imported from there. */
export const go: Language = {
  name: "go",
  family: "go",
  collect: collectGo,
  structural: true,
  embeds: true,
  extensions: true,

  module(specifier, from, { project }): Value[] {
    if (specifier === ".") return [moduleValue(`${folderOf(from.path)} ${from.outline.package}`)];
    const isOwnName = specifier.startsWith(OWN_NAME);
    const path = specifier.slice(isOwnName ? 1 : 0);
    const { folders, isGuess } = importedFolders(path, project);
    if (isOwnName) return isGuess ? [] : folders.map((folder) => moduleValue(`${folder} ${OWN_NAME}`));
    if (folders.length === 0)
      return [external("module", path.replace(/^.*\//, ""), !path.split("/")[0]?.includes("."))];
    return [...folders.map((folder) => moduleValue(`${folder} `)), ...(isGuess ? UNKNOWN_VALUE : [])];
  },

  moduleMember({ id }, name, space, binder) {
    const { project } = binder;
    const [, folder = "", wanted = ""] = /^(.*) (.*)$/s.exec(id) ?? [];
    if (wanted === OWN_NAME) return importedName(folder, project) === name ? [moduleValue(`${folder} `)] : [];
    return project
      .filesWith(name, "declares")
      .filter(
        (file) =>
          file.language === go &&
          folderOf(file.path) === folder &&
          file.outline.package === (wanted || importedName(folder, project)),
      )
      .flatMap((file) =>
        file.named(0, name).flatMap((entity) => (entity.kind === "import" ? [] : binder.offer(entity, space))),
      );
  },

  undeclared: (name) => (PREDECLARED.has(name) ? external("name", name, true) : notDeclared(name)),

  // The standard library cannot name the project's types, unless it is handed one as a type argument.
  externalResult: ({ standard, receiver, of }) =>
    standard && (receiver ? !receiver.args?.length : of && !GENERIC_PACKAGES.has(of))
      ? [external("instance", "", true)]
      : undefined,

  mayStandFor,

  mayHaveMore: (type, target, { hierarchy }) =>
    type.kind === "type parameter" ||
    (type.kind === "class" &&
      !!type.value &&
      type.value[0] === "typed" &&
      hierarchy.declaredMembers(type).length === 0) ||
    hierarchy.ancestors(type).some((base) => base.is === "external" && mayStandFor(base, target)),

  mayReach(use, from, target) {
    const isNear = folderOf(from.path) === folderOf(target.file.path);
    if (use.receiver === undefined) return isNear && !holderOf(target);
    return (isNear || isCapitalised(target.name)) && (use.role !== "type" || isType(target));
  },
};
