// What PHPUnit and Pest run, and what PHP calls without naming it.
import type { Testing } from "../../binding/language.ts";
import { fileNameOf, folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import type { Declaration } from "../../facts/facts.ts";
import { alwaysLoaded } from "./composer.ts";

const HOOK = /^(?:setUp|tearDown)(?:BeforeClass|AfterClass)?$|^assert(?:Pre|Post)Conditions$/;

/** `marks` are the names of a method's attributes and doc tags. */
export function testRoleOf(method: string, className: string, marks: string[]): Partial<Declaration> {
  if (marks.some((mark) => /^test$/i.test(mark)) || (/^test/.test(method) && /Test(?:Case)?$/.test(className)))
    return { test: true };
  const isHook = marks.some((mark) => /^(?:before|after)(?:Class)?$/i.test(mark));
  return isHook || (HOOK.test(method) && /Test/.test(className)) ? { fixture: "automatic" } : {};
}

const PEST_TEST = /^(?:it|test|describe|arch)\s*\(/m;
/** The last string in an `include`, which ends the path whatever comes before it. */
const INCLUDED = /\b(?:require|include)(?:_once)?\b[^;]{0,300}?['"]([^'";\n]+)['"]\s*\)?\s*;/g;

/** How the tests of Laravel and Pest send a request, which the files in `routes/` hand on. */
const SENDS_REQUEST =
  /\b(?:get|post|put|patch|delete|options|head|json|call|visit)(?:Json)?\(\s*(?:['"](?:\/|[A-Z]{3,7}['"])|route\(|url\()/;

function isTestFile({ path, text }: SourceFile): boolean {
  const name = /(\w*(?:Test|Cest))\.php$/.exec(path)?.[1];
  if (name) return !new RegExp(String.raw`\b(?:abstract\s+class|trait|interface)\s+${name}\b`).test(text);
  return /(?:^|\/)tests?\//i.test(path) && PEST_TEST.test(text);
}

/** A path that is not relative to the including file may be any that ends like it. */
function includedBy({ path, text }: SourceFile, project: Project): string[] {
  return [...text.matchAll(INCLUDED)].flatMap(([, given = ""]) => {
    const near = joined(folderOf(path), given.replace(/^\//, ""));
    const end = `/${given.replace(/^[./]+/, "")}`;
    return project.files.has(near)
      ? near
      : project.pathsNamed(fileNameOf(given)).filter((each) => `/${each}`.endsWith(end));
  });
}

function bootstrapIn(configuration: string): string | undefined {
  return /\bbootstrap\s*=\s*["']([^"']+)/.exec(configuration)?.[1];
}

/** What the runner loads before a test. */
function setUpOf({ path, text }: SourceFile, project: Project): string[] {
  const above = foldersUp(folderOf(path)).flatMap((folder) => {
    const configurations = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"].map((name) => joined(folder, name));
    const bootstraps = configurations.flatMap((each) => project.manifest(each, bootstrapIn) ?? []);
    return [...bootstraps, "Pest.php", "Helpers.php", "Datasets.php"].map((each) => joined(folder, each));
  });
  const routes = project.once("php routes", () =>
    [...project.files.keys()].filter((each) => /(?:^|\/)routes\/.*\.php$/.test(each)),
  );
  return [...above, ...alwaysLoaded(project), ...(SENDS_REQUEST.test(text) ? routes : [])];
}

export const phpTesting: Testing = {
  isTestFile,

  loads: (file, { project }) =>
    [...includedBy(file, project), ...(isTestFile(file) ? setUpOf(file, project) : [])].flatMap(
      (path) => project.files.get(path) ?? [],
    ),

  isImplicit: ({ name, kind }) => kind === "method" && name.startsWith("__"),
};
