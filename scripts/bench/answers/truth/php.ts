// The truth for PHP, which has no compiler that binds methods: the calls that Xdebug sees while a package's tests run.
// It needs Debian's php-cli, php-xdebug, php-parser and phpunit, and the libraries in `LIBRARIES`.
//
// php-parser lists each name in the code. A class's name is bound by the language's own rules, with no run.
// The trace gives each call's file and line and the function that ran, and reflection where that is declared.
// A call on that line with that name then means that function, and `new` means the constructor that ran.
// The methods that it overrides or implements are not wrong for it, since the receiver may be declared as their type.
//
// What a trace cannot judge:
// - A call that no test reaches. Its file is neither a caller nor wrong for that name, yet a sure row there is counted
//   among the sure rows. So the share of wrong ones is too low by the share of rows that were not run.
// - The declared type of a receiver. Where `->` or `static::` ran an override in another file, no tool can be sure that
//   it always will. Such a caller must be found, but need not be sure.
// - What else a call may run. An implementation that the tests never pass there counts as a wrong possible row.
// - A call that does not write the name: `$f()`, `new $class`, a callable in a string, a magic method, compiled
//   templates. It is not asked for, and a string that is the name makes its file not wrong.
// - Properties and constants, which are not called.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inCopyOf, output, outputOfAnyExit } from "../../programs.ts";
import type { Site, Target, Truth } from "../truth.ts";

/** What the packages and their tests load, under PHP's include path. */
const LIBRARIES = [
  "League/Config",
  "Psr/Container",
  "Psr/EventDispatcher",
  "Symfony/Bridge/PhpUnit",
  "Symfony/Component/Finder",
  "Symfony/Component/Yaml",
  "Symfony/Contracts/Deprecation",
];

/** A function is known by its last line, since reflection does not give the line of its name. */
interface Declared {
  file: string;
  endLine: number;
  name: string;
}

interface Listed {
  files: string[];
  targets: (Target & Declared)[];
  /** A call has the first and last line that the trace may give for it. */
  sites: (Site & { lines?: [number, number]; isVirtual?: boolean })[];
}

/** By its name in the trace. Each is followed by those that it overrides. */
type Functions = Record<string, Declared[]>;

const program = (name: string) => join(import.meta.dirname, name);

/** Runs the tests in a copy. The trace has gigabytes, so it goes through a pipe that keeps each distinct call once. */
function traced(root: string): { calls: string[][]; functions: Functions } {
  return inCopyOf(root, (copy) => {
    const settings = "mode=trace use_compression=0 var_display_max_depth=0 var_display_max_data=0 max_nesting_level=-1";
    const php = ["php", "-dmemory_limit=2G", ...settings.split(" ").map((each) => `-dxdebug.${each}`)];
    const pipe = `"$@" 3>&1 1>&2 | cut -f 6,9,10 | awk '!seen[$0]++'`;
    const args = ["-c", pipe, "sh", ...php, program("php-trace.php"), ...LIBRARIES];
    const { stdout, stderr } = outputOfAnyExit("sh", args, copy);
    if (!/^(?:OK \(|Tests: )/m.test(stderr)) throw new Error(`The tests did not finish:\n${stderr.slice(-2000)}`);
    const relative = (text: string) => text.replaceAll(`${copy}/`, "");
    const calls = relative(stdout).split("\n");
    const functions = JSON.parse(relative(readFileSync(join(copy, "functions.json"), "utf8")));
    return { calls: calls.map((line) => line.split("\t")), functions };
  });
}

export function phpTruth(root: string): Truth {
  const { files, targets, sites }: Listed = JSON.parse(
    output("php", ["-dxdebug.mode=off", "-dmemory_limit=2G", program("php-names.php")], root),
  );
  const { calls, functions } = traced(root);
  const byEnd = Map.groupBy(targets, ({ file, endLine }) => `${file}:${endLine}`);
  function keysOf({ file, endLine, name }: Declared): string[] {
    const ending = byEnd.get(`${file}:${endLine}`) ?? [];
    // A trait's method may run under another name.
    const target = ending.find((each) => each.name === name) ?? ending.at(-1);
    return target ? [`${target.file}:${target.line}:${target.name}`] : [];
  }

  const byName = Map.groupBy(sites, ({ file, name, lines }) => lines && `${file} ${name.toLowerCase()}`);
  for (const [callee = "", file, at] of calls) {
    const [line, name] = [Number(at), /\w*$/.exec(callee)[0].toLowerCase()];
    const around = (byName.get(`${file} ${name}`) ?? []).filter(({ lines }) => lines[0] <= line && line <= lines[1]);
    // The trace cannot tell `new Oven` from a `new $class` among its arguments.
    if (around.some(({ isCall }) => !isCall)) continue;
    const exact = around.filter((site) => site.line === line);
    const [run, ...overridden] = functions[callee.replace("->", "::").toLowerCase()] ?? [];
    for (const site of exact.length > 0 ? exact : around) {
      const field = site.isVirtual && overridden.length > 0 && run.file !== file ? "dispatches" : "means";
      site.means ??= [];
      site[field] = [...(site[field] ?? []), ...(run ? keysOf(run) : [])];
      if (site.isVirtual) site.holds = [...(site.holds ?? []), ...overridden.flatMap(keysOf)];
    }
  }
  return { files, targets, sites };
}
