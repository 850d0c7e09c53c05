// Rust: crates, the tree of modules, and what is known of the standard library.
import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import {
  folderOf,
  foldersUp,
  holderOf,
  isCallable,
  isType,
  joined,
  type Project,
  type SourceFile,
} from "../binding/project.ts";
import { builtin, declared, external, moduleValue, notDeclared, UNKNOWN_VALUE, type Value } from "../binding/values.ts";
import { type Language, wordSet } from "./language.ts";
import { collectRust } from "./rust-facts.ts";

const PRELUDE =
  wordSet(`AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut
  FnOnce From FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some
  String Sync ToOwned ToString TryFrom TryInto Unpin Vec drop bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32
  u64 u128 usize`);
/** These have the methods of what they point to. */
const POINTERS = wordSet(
  "Arc Box Cow LazyLock ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard",
);
const UNWRAP = wordSet("expect unwrap unwrap_or unwrap_or_default unwrap_or_else");
const KEEP_TYPE =
  wordSet(`as_deref as_deref_mut as_mut as_ref as_slice clone cloned copied filter map_err ok ok_or ok_or_else
  or or_else peekable rev skip take to_owned to_vec trim`);
const ITERATE = wordSet("drain into_iter iter iter_mut");
const OPTIONAL_ITEM = wordSet("find first get get_mut last last_mut next peek pop pop_back pop_front");
const MAKE = wordSet("default from new with_capacity");

/** Items inside `cfg_unix! { … }` are plain items. The grammar reads them as such in an `extern` block. */
export const withoutConditionalMacros = (text: string) => text.replace(/^([ \t]*)cfg_(?!if!)\w+! \{$/gm, "$1extern {");

interface Cargo {
  package?: { name?: string };
  lib?: { name?: string; path?: string };
  dependencies?: Record<string, { package?: string }>;
  "dev-dependencies"?: Cargo["dependencies"];
}

const cargoFiles = (project: Project) => project.manifestsNamed("Cargo.toml", (text) => parseToml(text) as Cargo);
const crateName = (name: unknown) => String(name).replaceAll("-", "_");

function crateNamed(name: string, project: Project): Value[] {
  const manifests = [...cargoFiles(project)];
  const dependencies = manifests.flatMap(([, cargo]) =>
    Object.entries({ ...cargo.dependencies, ...cargo["dev-dependencies"] }),
  );
  const dependency = dependencies.find(([key]) => crateName(key) === name);
  const wanted = crateName(dependency?.[1]?.package ?? name);
  const roots = manifests
    .filter(([, cargo]) => [cargo.lib?.name, cargo.package?.name].some((each) => each && crateName(each) === wanted))
    .map(([folder, cargo]) => joined(folder, String(cargo.lib?.path ?? "src/lib.rs")))
    .filter((path) => project.files.has(path));
  return roots.length > 0 ? roots.map(moduleValue) : dependency ? [external("module", name, false)] : [];
}

function childModule(inner: string, from: string, { files }: Project): string | undefined {
  const bases = [from.replace(/\.rs$/, ""), folderOf(from)].map((folder) => joined(folder, inner));
  return bases.flatMap((base) => [`${base}.rs`, `${base}/mod.rs`]).find((path) => path !== from && files.has(path));
}

function declaredModule(specifier: string, from: string, project: Project): string | undefined {
  const [, keyword, rest = ""] = /^(mod|path) (.*)$/s.exec(specifier) ?? [];
  return keyword === "mod" ? childModule(rest, from, project) : keyword && joined(folderOf(from), rest);
}

/** The file with the `mod` item for this one. */
function parentModule(path: string, project: Project): string | undefined {
  return project.once(`rust parent ${path}`, () => {
    const folder = folderOf(path.replace(/\/mod\.rs$/, ""));
    const byFolder = project.once("rust folders", () =>
      Map.groupBy(
        [...project.files.keys()].filter((each) => each.endsWith(".rs")),
        folderOf,
      ),
    );
    const likely = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => joined(folder, name))];
    const declares = (file: SourceFile | undefined) =>
      file?.entities.some(
        ({ kind, value }) =>
          kind === "import" && value && value[0] === "import" && declaredModule(value[1], file.path, project) === path,
      );
    return /^(?:lib|main)\.rs$/.test(posix.basename(path))
      ? undefined
      : [...likely, ...(byFolder.get(folder) ?? [])].find((each) => each !== path && declares(project.files.get(each)));
  });
}

function crateRoot(path: string, project: Project): string {
  const seen = new Set([path]);
  for (const each of seen) seen.add(parentModule(each, project) ?? each);
  const top = [...seen].at(-1) as string;
  if (/(?:^|\/)(?:(?:lib|main|build)|(?:bin|tests|examples|benches)\/[^/]+)\.rs$/.test(top)) return top;
  // Its `mod` item is inside a macro, or is missing.
  const roots = foldersUp(folderOf(top)).flatMap((folder) => [joined(folder, "lib.rs"), joined(folder, "main.rs")]);
  return roots.find((root) => project.files.has(root)) ?? top;
}

export const rust: Language = {
  name: "rust",
  family: "rust",
  collect: collectRust,
  extensions: true,
  traits: true,
  transparent: POINTERS,

  module(specifier, { path }, { project }) {
    if (specifier === "prelude") return [moduleValue(specifier)];
    const file =
      specifier === "self"
        ? path
        : specifier === "crate"
          ? crateRoot(path, project)
          : declaredModule(specifier, path, project);
    return file && project.files.has(file) ? [moduleValue(file)] : UNKNOWN_VALUE;
  },

  moduleMember({ id }, name, space, binder) {
    const { project } = binder;
    if (id === "prelude") {
      if (name.endsWith("!")) return project.declared(name).map(declared);
      if (name === "std" || name === "core" || name === "alloc") return [external("module", name, true)];
      return space === "type" ? project.once(`rust crate ${name}`, () => crateNamed(name, project)) : [];
    }
    if (name === "super") return [parentModule(id, project)].flatMap((parent) => (parent ? [moduleValue(parent)] : []));
    const file = project.files.get(id);
    const found = file ? binder.inScope(file, 0, name, space) : [];
    if (found.length > 0 || space !== "type") return found;
    const child = childModule(name, id, project);
    return child && parentModule(child, project) === undefined && !/(?:lib|main)\.rs$/.test(child)
      ? [moduleValue(child)]
      : [];
  },

  undeclared: (name) => (PRELUDE.has(name) || name.endsWith("!") ? external("name", name, true) : notDeclared(name)),

  fits(entity, space) {
    if (entity.kind === "module") return space === "type";
    if (space === "type") return isType(entity) || (entity.kind === "function" && !!entity.static);
    return space === "value" || entity.kind !== "field";
  },

  externalResult({ name, standard, receiver, of }, args) {
    if (!standard) return undefined;
    if (!receiver) {
      if (name === "Some" || name === "Ok") return [builtin(name === "Some" ? "Option" : "Result", ...args())];
      if (of && POINTERS.has(of)) return name === "new" || name === "pin" || name === "clone" ? args()[0] : undefined;
      if (of === "RefCell" || of === "Mutex" || of === "RwLock") return [builtin(of, ...args())];
      return of && /^\p{Lu}/u.test(of) && MAKE.has(name) && of !== "Default" && of !== "From"
        ? [builtin(of)]
        : undefined;
    }
    const [first] = receiver.args ?? [];
    const isWrapper = receiver.name === "Option" || receiver.name === "Result";
    const items = isWrapper ? first : receiver.args?.at(-1);
    if (name === "to_string" || name === "as_str") return [builtin("String")];
    if (KEEP_TYPE.has(name) && !/^(?:As|Cell|RefCell|NonNull)/.test(receiver.name)) return [receiver];
    if (!first || !items) return undefined;
    if (isWrapper && UNWRAP.has(name)) return first;
    if (receiver.name === "RefCell") return name.startsWith("borrow") ? first : undefined;
    if (receiver.name === "Mutex" || receiver.name === "RwLock")
      return /^(?:lock|read|write)$/.test(name) ? [builtin("Result", first)] : undefined;
    if (name === "values" || name === "values_mut" || (ITERATE.has(name) && items === first))
      return [builtin("Iterator", items)];
    if (name === "enumerate") return [builtin("Iterator", [builtin("tuple", [builtin("usize")], first)])];
    return OPTIONAL_ITEM.has(name) && !/Cell$/.test(receiver.name) ? [builtin("Option", items)] : undefined;
  },

  // What `#[derive]` writes.
  resultOfMissing: ({ name, missingFrom }) =>
    missingFrom && (name === "clone" || name === "default") && missingFrom.type.kind === "class"
      ? [missingFrom]
      : undefined,

  // A trait of the project's may be implemented for any type.
  mayStandFor(_, target, { hierarchy }) {
    const owner = hierarchy.ownerOf(target);
    return !owner || owner.kind === "interface" || owner.kind === "type parameter";
  },

  mayHaveMore(type, target, { hierarchy }) {
    const holder = holderOf(target);
    if (holder?.kind === "interface" || holder?.name === "") return true;
    if (type.kind === "type parameter" || type.kind === "interface") return !!holder?.bases;
    return hierarchy.ancestors(type).some((base) => base.is === "external" && base.name === "Deref");
  },

  // After a dot stands a field, or a method that is called and takes `self`.
  mayReach({ receiver, role }, _, target) {
    const isAfterDot = receiver !== undefined && !(receiver && receiver[0] === "path");
    if (!isAfterDot) return target.kind !== "field" || !!target.static;
    return !target.static && holderOf(target) !== undefined && isCallable(target) === (role === "call");
  },
};
