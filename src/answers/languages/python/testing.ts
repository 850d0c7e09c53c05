// What pytest, unittest and Django run without any code naming it.
import type { Binder } from "../../binding/binder.ts";
import { holderOf } from "../../binding/entity.ts";
import type { Testing } from "../../binding/language.ts";
import { fileNameOf, folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { conftestsOf } from "./fixtures.ts";

const IMPORTS = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|.*)|import[ \t]+(.+))/gm;
/** What Django imports of each installed application. */
const OF_APPLICATION = /(?:^|\/)(?:(?:models|admin|apps|search_indexes)(?:\.py$|\/)|(?:migrations|templatetags)\/)/;
const BY_NAME = /(?:^|\/)management\/commands\/\w+\.py$/;

/** Every module that an import statement names, from the text: the facts keep only what `import a.b` binds. */
function specifiersIn({ text }: SourceFile): string[] {
  const names = (list: string) => Array.from(list.replace(/#.*|\bas\s+\w+/g, "").matchAll(/[\w.]+/g), ([name]) => name);
  return [...text.matchAll(IMPORTS)].flatMap(([, from, members = "", modules = ""]) =>
    from ? [from, ...names(members).map((name) => from.replace(/(?<!\.)$/, ".") + name)] : names(modules),
  );
}

function settingsFiles({ project }: Binder): SourceFile[] {
  return project.codeWith("INSTALLED_APPS", "python", /^INSTALLED_APPS\b/m);
}

const isTestFile: NonNullable<Testing["isTestFile"]> = (file) => {
  const name = fileNameOf(file.path);
  if (name === "conftest.py" || !/test/i.test(file.path)) return false;
  const hasTests = file.entities.some((each) => /^test/.test(each.name) && /^(?:function|method)$/.test(each.kind));
  if (/^test.*\.py$|_tests?\.py$/.test(name)) return hasTests || /^test_|_test\.py$/.test(name);
  // `python_files` can make any file a test. One with only mixins is left to those that inherit them.
  const isCase = (name: string) => /^Test|Test(?:s|Case)?$/.test(name);
  const isInTests =
    /(?:^|\/)tests\/|^test(?:ing)?\//.test(file.path) && !/^(?:__init__|base|utils?|helpers?)\.py$/.test(name);
  return isInTests && file.entities.some((each) => /^test_/.test(each.name) && isCase(holderOf(each)?.name ?? "Test"));
};

export const pythonTesting: Testing = {
  isTestFile,
  runsClassBodies: true,
  fitsByShape: true,
  decoratorsWrap: true,

  loads(file, binder) {
    const { project } = binder;
    const imported = [...new Set(specifiersIn(file))]
      .flatMap((specifier) => binder.bind(["import", specifier], file, "value"))
      .flatMap((value) => (value.is === "module" && project.files.get(value.id)) || []);
    const packages = foldersUp(folderOf(file.path)).flatMap((at) => project.files.get(joined(at, "__init__.py")) ?? []);
    const settings = settingsFiles(binder);
    const applications = settings.includes(file)
      ? project.sources.files.filter(({ path }) => path.endsWith(".py") && OF_APPLICATION.test(path))
      : [];
    const setUp = isTestFile(file, binder) ? [...conftestsOf(file, binder), ...settings] : [];
    return [...imported, ...packages, ...applications, ...setUp];
  },

  isImplicit: ({ name, file, scope, kind }) =>
    /^__\w+__$|^_(?:missing|generate_next_value|repr_\w+)_$/.test(name) ||
    (scope === 0 && /^pytest_/.test(name)) ||
    (scope === 0 && kind === "class" && /(?:^|\/)(?:apps\.py|search_indexes\.py|migrations\/)/.test(file.path)),

  isServed: ({ name, kind }) => kind === "variable" && /^(?:urlpatterns|handler\d{3})$/.test(name),

  nameOf: ({ path }) => (BY_NAME.test(path) ? fileNameOf(path).slice(0, -3) : undefined),
};
