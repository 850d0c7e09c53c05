// A package's TypeScript and JavaScript files as one program of tsc's.
import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { repository } from "../../../../test/support/sandbox.ts";

/** What the package's own tsconfig.json says of where an import leads. */
function ownResolution(root: string): ts.CompilerOptions {
  const file = join(root, "tsconfig.json");
  if (!existsSync(file)) return {};
  const { config } = ts.readConfigFile(file, ts.sys.readFile);
  const { baseUrl, paths, pathsBasePath } = ts.parseJsonConfigFileContent(config, ts.sys, root).options;
  return { baseUrl, ...(paths && { paths, pathsBasePath }) };
}

/** Without `paths` of its own, a package may still import itself by name, as in `zod/v4`. */
export function resolutionOf(root: string): ts.CompilerOptions {
  const { name } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return { paths: { [name]: [join(root, "src")], [`${name}/*`]: [join(root, "src/*")] }, ...ownResolution(root) };
}

export const scriptsIn = (root: string) =>
  globSync("**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}", { cwd: root, exclude: ["**/node_modules", "**/*.min.js"] }).sort();

export function programOf(root: string): ts.Program {
  return ts.createProgram(
    scriptsIn(root).map((file) => join(root, file)),
    {
      strict: true,
      allowJs: true,
      noEmit: true,
      jsx: ts.JsxEmit.Preserve,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      typeRoots: [join(repository, "node_modules/@types")],
      types: ["node"],
      ...resolutionOf(root),
    },
  );
}
