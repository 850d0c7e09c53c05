// Which file a Python import means. An absolute import is searched for along `sys.path`, which is known only at run
// time. So a folder counts as on it for sure only if the layout or a manifest says so, and otherwise as possibly.
import { basename } from "node:path";
import { parse as parseToml } from "smol-toml";
import type { Binder } from "../../binding/binder.ts";
import type { Modules } from "../../binding/language.ts";
import { fileNameOf, folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { external, moduleValue, notImported, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { isStubOf } from "../shared/dynamic.ts";
import { wordSet } from "../shared/words.ts";
import { FIXTURES, fixtureNamed, OUTER_FIXTURES } from "./fixtures.ts";

const STANDARD = wordSet(`
  abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect
  builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
  compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses
  datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
  fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib
  heapq hmac html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache
  locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc
  nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools
  pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc
  pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select
  selectors shelve shlex shutil signal site smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
  sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig
  syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib
  trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings wave weakref
  webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "manage.py"];

interface Layout {
  /** Every folder with Python in or below it. */
  folders: Set<string>;
  /** The folders that have a module or a folder of each name. */
  parents: Map<string, string[]>;
  /** The folders that are known to be on the search path. */
  roots: Set<string>;
  /** The folder of each package that `package-dir` gives another name. */
  renamed: Map<string, string>;
}

interface Pyproject {
  tool?: {
    setuptools?: { "package-dir"?: Record<string, string>; packages?: { find?: { where?: string[] } } };
    pytest?: { pythonpath?: string[] | string; ini_options?: { pythonpath?: string[] | string } };
    poetry?: { packages?: { from?: string }[] };
    maturin?: { "python-source"?: string };
  };
}

/** The folder of each package that a manifest names. The package "" stands for a folder on the search path. */
type PackageFolders = [name: string, folder: string][];

function foldersInPyproject(text: string): PackageFolders {
  const { setuptools, pytest, poetry, maturin } = (parseToml(text) as Pyproject).tool ?? {};
  const roots = [
    setuptools?.packages?.find?.where,
    pytest?.ini_options?.pythonpath ?? pytest?.pythonpath,
    poetry?.packages?.map(({ from }) => from),
    maturin?.["python-source"],
  ];
  const onPath = roots
    .flat()
    .flatMap((root): PackageFolders => (root ? root.split(" ").map((each) => ["", each]) : []));
  return [...onPath, ...Object.entries(setuptools?.["package-dir"] ?? {})];
}

/** For setup.cfg, pytest.ini and tox.ini, and for the dictionary in a setup.py. */
function foldersInText(text: string): PackageFolders {
  const settingOf = (key: string) =>
    new RegExp(String.raw`^${key}\s*=(.*(?:\r?\n[ \t]+\S.*)*)`, "m").exec(text)?.[1] ?? "";
  const onPath = settingOf("pythonpath").match(/\S+/g) ?? [];
  const inDictionary = (/package_dir\s*=\s*\{([^}]*)/.exec(text)?.[1] ?? "").matchAll(
    /["']([\w.]*)["']\s*:\s*["']([^"']*)/g,
  );
  const pairs = [...settingOf("package_dir").matchAll(/([\w.]*)[ \t]*=[ \t]*(\S+)/g), ...inDictionary];
  return [
    ...onPath.map((root): [string, string] => ["", root]),
    ...pairs.map(([, name = "", folder = ""]): [string, string] => [name, folder]),
  ];
}

function layoutOf(project: Project): Layout {
  return project.once("python layout", () => {
    const paths = [...project.files.keys()].filter((path) => path.endsWith(".py") || /\.py[iwx]$/.test(path));
    const folders = new Set([...new Set(paths.map(folderOf))].flatMap(foldersUp));
    const bases = new Set([...paths.map((path) => path.slice(0, path.lastIndexOf("."))), ...folders]);
    const parents = new Map([...Map.groupBy(bases, fileNameOf)].map(([name, some]) => [name, some.map(folderOf)]));
    const layout: Layout = { folders, parents, roots: new Set(["", "src"]), renamed: new Map() };
    for (const path of MANIFESTS.flatMap((name) => project.pathsNamed(name))) {
      const home = folderOf(path);
      // A package may have a module called setup.py.
      if (path.endsWith("setup.py") && project.files.has(joined(home, "__init__.py"))) continue;
      const named = project.manifest(path, path.endsWith(".toml") ? foldersInPyproject : foldersInText) ?? [];
      for (const [name, folder] of [["", "."], ["", "src"], ...named]) {
        if (name) layout.renamed.set(name, joined(home, String(folder)));
        else layout.roots.add(joined(home, String(folder)));
      }
    }
    return layout;
  });
}

const fileOf = (base: string, { files }: Project) =>
  [joined(base, "__init__.py"), `${base}.py`, joined(base, "__init__.pyi"), `${base}.pyi`, `${base}.pyx`, `${base}.pyw`]
    .map((path) => files.get(path)?.path)
    .find(Boolean);

/** A module's id is its file, or its folder and a slash if it is a package with no `__init__.py`. */
function moduleAt(base: string, project: Project): Value[] {
  const id = fileOf(base, project) ?? (layoutOf(project).folders.has(base) ? `${base}/` : undefined);
  return id === undefined ? [] : [moduleValue(id)];
}

const isPackage = (folder: string, { files }: Project) => files.has(joined(folder, "__init__.py"));

/** A module beside a script hides the standard library's from that script, and from no package. */
function standardModule(parts: string[], from: SourceFile, project: Project): Value[] {
  const [top = ""] = parts;
  const folder = folderOf(from.path);
  const standard = external("module", parts.at(-1) ?? top, true);
  const namesake = fileOf(joined(folder, top), project);
  if (!namesake || namesake === from.path || isPackage(folder, project)) return [standard];
  const own = moduleAt(joined(folder, ...parts), project);
  if (layoutOf(project).roots.has(folder)) return own;
  return /^if __name__|^#!/m.test(from.text) ? [...own, standard] : [standard];
}

function absoluteModule(parts: string[], from: SourceFile, project: Project): Value[] {
  const [top = ""] = parts;
  if (STANDARD.has(top)) return standardModule(parts, from, project);
  const { parents, roots, renamed } = layoutOf(project);
  const path = parts.join("/");
  for (const [name, folder] of renamed) {
    if (`${parts.join(".")}.`.startsWith(`${name}.`))
      return moduleAt(joined(folder, ...parts.slice(name.split(".").length)), project);
  }
  const named = parents.get(top) ?? [];
  const mayBeRoot = (folder: string) => roots.has(folder) || !isPackage(folder, project);
  const having = named.filter((folder) => moduleAt(joined(folder, path), project).length > 0);
  // A folder of scripts or data is a package only if nothing else is.
  const regular = having.filter((folder) => mayBeRoot(folder) && fileOf(joined(folder, top), project));
  const candidates = regular.length > 0 ? regular : having.filter(mayBeRoot);
  const around = foldersUp(folderOf(from.path));
  const near = [...around.flatMap((folder) => [folder, joined(folder, "src")])].find((folder) =>
    candidates.includes(folder),
  );
  const isOnlyFolder = regular.length === 0 && parts.length === 1;
  if (near !== undefined && (!isOnlyFolder || roots.has(near))) {
    const found = moduleAt(joined(near, path), project);
    return isOnlyFolder && near !== "src" && !near.endsWith("/src") ? [...found, ...UNKNOWN_VALUE] : found;
  }

  // The root may itself be the package.
  const inRoot = isPackage("", project) && candidates.length === 0 ? moduleAt(parts.slice(1).join("/"), project) : [];
  if (inRoot.length > 0 && top === basename(project.sources.root)) return inRoot;
  if (inRoot.length > 0 && parts.length > 1) return [...inRoot, ...UNKNOWN_VALUE];

  const found = candidates.flatMap((root) => moduleAt(joined(root, path), project));
  const [only = ""] = candidates;
  const isSure =
    candidates.length === 1 && (isPackage(joined(only, top), project) || (roots.has(only) && !isOnlyFolder));
  if (found.length > 0) return isSure ? found : [...found, ...UNKNOWN_VALUE];
  // A stray `__init__.py` does not keep a folder from being put on the search path.
  const inPackages = having
    .filter((folder) => around.includes(folder) || parts.length > 1)
    .flatMap((folder) => moduleAt(joined(folder, path), project))
    .filter((module) => module.is !== "module" || module.id !== from.path);
  if (inPackages.length > 0) return [...inPackages, ...UNKNOWN_VALUE];
  return named.some(mayBeRoot) ? UNKNOWN_VALUE : [external("module", parts.at(-1) ?? top, false)];
}

function moduleMember(id: string, name: string, space: Parameters<Modules["member"]>[2], binder: Binder): Value[] {
  const { project, scopes } = binder;
  const file = project.files.get(id);
  const found = file ? scopes.inScope(file, 0, name, space) : [];
  if (found.some(({ is }) => is !== "unknown")) return found;
  const submodule = /(?:^|\/)(?:__init__\.pyi?)?$/.test(id) ? moduleAt(joined(folderOf(id), name), project) : [];
  if (submodule.length > 0) return submodule;
  return file?.unparsed && found.length === 0 ? [notImported(name)] : found;
}

export const pythonModules: Modules = {
  resolve(specifier, from, { project }) {
    if (specifier === FIXTURES || specifier === OUTER_FIXTURES) return [moduleValue(`${specifier}\0${from.path}`)];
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

  member({ id }, name, space, binder) {
    const [specifier, path = ""] = id.split("\0");
    const requesting = binder.project.files.get(path);
    return requesting
      ? fixtureNamed(name, requesting, specifier === OUTER_FIXTURES, binder)
      : moduleMember(id, name, space, binder);
  },

  exportsToWildcard({ id }, name, { project }) {
    const listed = project.files.get(id)?.outline.wildcardExports;
    return listed ? listed.includes(name) || listed.includes("*") : !name.startsWith("_");
  },

  mayHaveMore: ({ text }) => /^def __getattr__|\bglobals\(\)|\bsys\.modules\[__name__/m.test(text),
  declareSame: isStubOf,
};
