// What jest, vitest, mocha and node:test run, and what the language calls without naming it.
import type { Binder } from "../../binding/binder.ts";
import { holderOf } from "../../binding/entity.ts";
import type { Testing } from "../../binding/language.ts";
import { folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { specifiersIn } from "./modules.ts";

const CONFIGS = /(?:^|\/)(?:(?:jest|vitest|vite)\.(?:config|workspace)[\w.]*|\.mocharc\.\w+|package\.json)$/;
/** The options that name set-up files, with their value: a string, or a list of them. */
const SET_UP = /\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|require|file)["']?\s*:\s*(\[[^\]]*\]|.*)/g;
const CALLED_BY_LANGUAGE = /^(?:toString|valueOf|toJSON|then|next|return|throw|handleEvent)$|^\[|^$/;
/** Where Next.js, Nuxt, SvelteKit and Remix look for what answers a request. */
const ROUTES = /(?:^|\/)(?:pages|routes|server\/api)\/|(?:^|\/)app\/(?:.*\/)?(?:route|page|layout)\.\w+$/;

const resolved = (specifier: string, from: SourceFile, binder: Binder) =>
  from.language.modules
    .resolve(specifier, from, binder)
    .flatMap((value) => (value.is === "module" && binder.project.files.get(value.id)) || []);

/** The set-up files that the configurations in a test's folder, and above it, name. */
function setUpOf(test: SourceFile, binder: Binder): SourceFile[] {
  const { project } = binder;
  const configs = project.once("test configs", () =>
    Map.groupBy(
      project.sources.files.filter(({ path }) => CONFIGS.test(path)),
      ({ path }) => folderOf(path),
    ),
  );
  const up = "../".repeat(foldersUp(folderOf(test.path)).length - 1);
  return foldersUp(folderOf(test.path)).flatMap((folder) => {
    const values = (configs.get(folder) ?? []).flatMap(({ text }) => Array.from(text.matchAll(SET_UP), ([, it]) => it));
    const paths = Array.from(values.join().matchAll(/["'`](?:<rootDir>\/)?([^"'`\n]+)["'`]/g), ([, path = ""]) => path);
    // Create React App needs no option for this one.
    return [...paths, "src/setupTests"].flatMap((path) => resolved(`./${up}${joined(folder, path)}`, test, binder));
  });
}

const isTestFile: NonNullable<Testing["isTestFile"]> = (file) => {
  if (/[._-](?:test|spec|cy)\.[cm]?[jt]sx?$/.test(file.path)) return true;
  const isInTests =
    /(?:^|\/)(?:__tests__|tests?|specs?|e2e)\/|(?:^|\/)test(?:-[^/]*)?\.\w+$|[._-](?:spec|test)s\./i.test(file.path);
  return (
    isInTests &&
    /^\s*(?:await\s+)?(?:describe|it|test|suite|QUnit)(?:\.\w+)*\s*\(|^(?:\w.*)?\bassert[.(]/m.test(file.text)
  );
};

export const typescriptTesting: Testing = {
  isTestFile,
  fitsByShape: true,
  decoratorsWrap: true,

  loads(file, binder) {
    const forTypes = new Set(
      Array.from(file.text.matchAll(/\b(?:im|ex)port\s+type\b[^"']*["']([^"'\n]+)/g), ([, it]) => it),
    );
    const isRun = (specifier: string) => !forTypes.has(specifier) || file.text.split(specifier).length > 2;
    const imported = specifiersIn(file, binder.project)
      .filter(isRun)
      .flatMap((specifier) => resolved(specifier, file, binder));
    const mocks = imported.flatMap(
      ({ path }) => binder.project.files.get(path.replace(/[^/]*$/, "__mocks__/$&")) ?? [],
    );
    return isTestFile(file, binder) ? [...imported, ...mocks, ...setUpOf(file, binder)] : imported;
  },

  isImplicit: (definition) => holderOf(definition) !== undefined && CALLED_BY_LANGUAGE.test(definition.name),
  isServed: ({ file, scope }) => ROUTES.test(file.path) && !file.ownerOf(scope),
};
