// Python: how its modules are found, and what is known of its built-ins.
import { basename } from "node:path";
import { folderOf, foldersUp, joined, type Project, type SourceFile } from "../binding/project.ts";
import {
  builtin,
  declared,
  external,
  instanceOf,
  moduleValue,
  notDeclared,
  notImported,
  UNKNOWN_VALUE,
  type Value,
} from "../binding/values.ts";
import { isCapitalised, type Language, wordSet } from "./language.ts";
import { collectPython, FIXTURE } from "./python-facts.ts";

const BUILTINS = wordSet(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
  compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  BaseException Exception KeyboardInterrupt NotImplemented StopIteration SystemExit`);
const STANDARD = wordSet(`abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar cmd code codecs
  collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib email
  enum errno fnmatch fractions functools gc getpass gettext glob gzip hashlib heapq hmac html http importlib inspect io
  ipaddress itertools json keyword locale logging math mimetypes multiprocessing numbers operator os pathlib pickle
  pkgutil platform pprint queue random re secrets select shlex shutil signal socket sqlite3 ssl stat statistics string
  struct subprocess sys tarfile tempfile textwrap threading time token tokenize tomllib traceback types typing
  unicodedata unittest urllib uuid warnings weakref xml zipfile zlib zoneinfo`);
const STRING_METHODS = wordSet(`capitalize casefold center decode encode expandtabs format join ljust lower lstrip
  removeprefix removesuffix replace rjust rstrip strip title translate upper zfill`);
const RETURNS = new Map(
  Object.entries({
    str: "str repr chr format dumps abspath dirname basename",
    int: "int len",
    bytes: "bytes bytearray",
    list: "list sorted",
    set: "set frozenset",
    "tuple[]": "tuple",
    dict: "dict defaultdict vars",
    deque: "deque",
    TextIO: "open",
    Pattern: "compile",
    Match: "match search fullmatch",
    Logger: "getLogger",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const)),
);
/** Classes whose instances take on any members, or those of another object. */
const PROXIES = /Proxy|Lazy|Mock|Namespace|Local|TypeVar|NewType/;

interface Modules {
  /** Every folder with Python in or below it. */
  folders: Set<string>;
  /** The folders that a top-level name can be imported from. */
  roots: Map<string, string[]>;
}

const fileOf = (base: string, { files }: Project) =>
  [joined(base, "__init__.py"), `${base}.py`, joined(base, "__init__.pyi"), `${base}.pyi`].find((path) =>
    files.has(path),
  );

function modulesOf(project: Project): Modules {
  return project.once("python modules", () => {
    const paths = [...project.files.keys()].filter((path) => /\.pyi?$/.test(path));
    const folders = new Set([...new Set(paths.map(folderOf))].flatMap(foldersUp));
    const importable = [...paths.map((path) => path.replace(/\.pyi?$/, "")), ...folders].filter(
      (base) => base !== "" && !project.files.has(joined(folderOf(base), "__init__.py")),
    );
    const byName = Map.groupBy(new Set(importable), (base) => basename(base));
    return { folders, roots: new Map([...byName].map(([name, bases]) => [name, bases.map(folderOf)])) };
  });
}

/** A module's id is its file, or its folder and a slash if it is a package with no `__init__.py`. */
function moduleAt(base: string, project: Project): Value[] {
  const id = fileOf(base, project) ?? (modulesOf(project).folders.has(base) ? `${base}/` : undefined);
  return id === undefined ? [] : [moduleValue(id)];
}

function absoluteModule(parts: string[], from: SourceFile, project: Project): Value[] {
  const [top = ""] = parts;
  const path = parts.join("/");
  const roots = modulesOf(project).roots.get(top) ?? [];
  const isStandard = STANDARD.has(top);
  const having = roots.filter((root) =>
    isStandard ? fileOf(joined(root, top), project) : moduleAt(joined(root, path), project).length > 0,
  );
  // A folder of scripts or data is a package only if nothing else is.
  const regular = having.filter((root) => fileOf(joined(root, top), project));
  const candidates = regular.length > 0 ? regular : having;
  const near = foldersUp(folderOf(from.path))
    .flatMap((folder) => [folder, joined(folder, "src")])
    .find((folder) => candidates.includes(folder));
  if (near !== undefined && (regular.length > 0 || parts.length > 1)) return [...moduleAt(joined(near, path), project)];
  if (isStandard) return [external("module", parts.at(-1) ?? top, true)];

  // The root may itself be the package.
  const isRootPackage = project.files.has("__init__.py") && candidates.length === 0;
  const inRoot = isRootPackage ? moduleAt(parts.slice(1).join("/"), project) : [];
  if (inRoot.length > 0 && top === basename(project.root)) return inRoot;
  if (inRoot.length > 0 && parts.length > 1) return [...inRoot, ...UNKNOWN_VALUE];

  const found = candidates.flatMap((root) => moduleAt(joined(root, path), project));
  const isPackage = candidates.length === 1 && project.files.has(joined(candidates[0] as string, top, "__init__.py"));
  if (found.length > 0) return isPackage ? found : [...found, ...UNKNOWN_VALUE];
  // A folder that is put on the search path at run time may hold it.
  const isBeside = moduleAt(joined(folderOf(from.path), path), project).length > 0;
  return roots.length > 0 || isBeside ? UNKNOWN_VALUE : [external("module", parts.at(-1) ?? top, false)];
}

/** The file's own fixture of this name, or that of the nearest conftest.py. */
function fixture(name: string, from: SourceFile, { files }: Project): Value[] {
  const conftests = foldersUp(folderOf(from.path)).flatMap((folder) => files.get(joined(folder, "conftest.py")) ?? []);
  for (const file of [from, ...conftests]) {
    const found = file.entities.filter((entity) => entity.fixture && entity.name === name);
    // One in a class is only for that class's tests, and an import may bring in another.
    if (found.length > 0)
      return [...found.map(declared), ...(found.some(({ scope }) => scope === 0) ? [] : UNKNOWN_VALUE)];
    if (file.named(0, name).some(({ kind }) => kind === "import")) break;
  }
  return UNKNOWN_VALUE;
}

export const python: Language = {
  name: "python",
  family: "python",
  collect: collectPython,
  dynamic: true,
  structural: true,
  constructorName: "__init__",
  builtinMethods:
    wordSet(`${[...STRING_METHODS].join(" ")} add append clear close copy count discard endswith extend find
    flush get group index insert items keys match open pop read remove reverse search setdefault sort split splitlines
    startswith sub update values write`),

  module(specifier, from, { project }) {
    if (specifier.startsWith(FIXTURE)) return fixture(specifier.slice(FIXTURE.length), from, project);
    const [, dots = "", rest = ""] = /^(\.*)(.*)$/s.exec(specifier) ?? [];
    const parts = rest.split(".").filter(Boolean);
    const folder = foldersUp(folderOf(from.path))[dots.length - 1];
    const found = !dots
      ? absoluteModule(parts, from, project)
      : folder === undefined
        ? []
        : moduleAt(joined(folder, ...parts), project);
    return found.length > 0 ? found : UNKNOWN_VALUE;
  },

  moduleMember({ id }, name, space, binder) {
    const file = binder.project.files.get(id);
    const own = file ? binder.own(file, 0, name, space) : [];
    if (own.length > 0) return own;
    const submodule = /(?:^|\/)(?:__init__\.pyi?)?$/.test(id)
      ? moduleAt(joined(folderOf(id), name), binder.project)
      : [];
    const found = file ? binder.inScope(file, 0, name, space) : [];
    if (found.some(({ is }) => is !== "unknown")) return found;
    if (submodule.length > 0) return submodule;
    return file?.unparsed && found.length === 0 ? [notImported(name)] : found;
  },

  undeclared: (name) =>
    BUILTINS.has(name) || /(?:Error|Warning)$/.test(name) ? external("name", name, true) : notDeclared(name),

  externalResult({ name, receiver, standard }) {
    if (!receiver) {
      const type = standard ? RETURNS.get(name) : undefined;
      if (type) return [builtin(type)];
      return isCapitalised(name) && !PROXIES.test(name) ? [{ ...builtin(name), standard }] : undefined;
    }
    if (!standard) return undefined;
    const [first, second] = receiver.args ?? [];
    if (receiver.name === "contextmanager") return first;
    if (name === "__enter__" && /IO$/.test(receiver.name)) return [receiver];
    if (receiver.name === "str" || receiver.name === "bytes") {
      if (STRING_METHODS.has(name)) return [builtin("str")];
      return /split/.test(name) ? [builtin("list", [builtin("str")])] : undefined;
    }
    if (name === "copy") return [receiver];
    if (!first || !second || !/dict|Mapping/i.test(receiver.name)) return name === "pop" && !second ? first : undefined;
    if (name === "values") return [builtin("list", second)];
    if (name === "items") return [builtin("list", [builtin("tuple", first, second)])];
    return name === "get" || name === "pop" || name === "setdefault" ? second : undefined;
  },

  mayHaveMore: (type, _, { hierarchy }) =>
    hierarchy.member(instanceOf(type), "__getattr__", "call", false).some(({ is }) => is === "declared"),

  // These are fulfilled by any class that has the methods.
  mayStandFor: ({ name, exact, standard }) =>
    !exact && standard && /^(?:object|Supports\w+|\w*IO|\w*Mapping|\w*Sequence|Itera\w+|\w*ContextManager)$/.test(name),
};
