// The errors that each language's compiler finds in a whole copy of a package, tests included.
import { globSync, writeFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import ts from "typescript";
import type { Package } from "../../answers/packages.ts";
import { programOf } from "../../answers/truth/ts-program.ts";
import { dependenciesOf } from "../../maven.ts";
import { inScratch, npmTool, output, outputOfAnyExit } from "../../programs.ts";

export interface CompilerError {
  file: string;
  line: number;
  message: string;
}

const parsed = (printed: string, pattern: RegExp): CompilerError[] =>
  [...printed.matchAll(pattern)].map(([, file, line, message]) => ({ file, line: Number(line), message }));

function pyright(root: string): CompilerError[] {
  // In place of the package's own settings, which may leave its tests out.
  writeFileSync(join(root, "pyrightconfig.json"), JSON.stringify({ extraPaths: ["src"] }));
  const program = join(npmTool("pyright", "1.1.414"), "index.js");
  const { stdout } = outputOfAnyExit(process.execPath, [program, "--outputjson", "--level", "error"], root);
  return JSON.parse(stdout).generalDiagnostics.map(({ file, range, message }) => ({
    file: relative(root, file),
    line: range.start.line + 1,
    message: message.split("\n")[0],
  }));
}

function tsc(root: string): CompilerError[] {
  const program = programOf(root);
  return program
    .getRootFileNames()
    .map((name) => program.getSourceFile(name))
    .flatMap((source) => [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)])
    .map(({ file, start, messageText }) => ({
      file: relative(root, file.fileName),
      line: file.getLineAndCharacterOfPosition(start).line + 1,
      message: ts.flattenDiagnosticMessageText(messageText, "\n").split("\n")[0],
    }));
}

const goTypes = (root: string) =>
  parsed(output("go", ["run", join(import.meta.dirname, "errors.go")], root), /^(\S+\.go):(\d+):\d+: (.*)/gm);

function javac(root: string, each: Package): CompilerError[] {
  const sources = globSync("src/**/*.java", { cwd: root, exclude: ["**/module-info.java"] });
  const goingOn = ["-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW"];
  const flags = [...goingOn, "-proc:none", "-encoding", "UTF-8", "-cp", dependenciesOf(each).join(delimiter)];
  const { stderr } = inScratch((classes) => outputOfAnyExit("javac", [...flags, "-d", classes, ...sources], root));
  return parsed(stderr, /^(\S+\.java):(\d+): error: (.*)/gm);
}

const CHECKERS = { python: pyright, typescript: tsc, go: goTypes, java: javac };

export const errorsIn = (root: string, each: Package): CompilerError[] => CHECKERS[each.language](root, each);
