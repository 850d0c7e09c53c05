// Traces `go test` by its coverage profile, running the tests of one file at a time.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { output } from "../../programs.ts";
import { runOffline } from "../offline.ts";
import type { Job, Run } from "../trace.ts";
import { takeLines } from "./log.ts";

export function traceGo({ root, scratch, testFiles }: Job): Run[] {
  const [binary, profile] = [join(scratch, "test"), join(scratch, "profile")];
  const module = output("go", ["list", "-m"], root).trim();

  function run(file: string): Run {
    const tests = readFileSync(join(root, file), "utf8").match(/(?<=^func )(Test|Example|Fuzz)\w*/gm);
    if (!tests || !existsSync(binary)) return { file, passed: 0, failed: 0, places: [] };
    const command = [binary, "-test.v", `-test.run=^(${tests.join("|")})$`, `-test.coverprofile=${profile}`];
    const printed = runOffline(command, { cwd: join(root, dirname(file)) });
    // A line is "MODULE/FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS RUNS".
    const blocks = takeLines(profile).filter((line) => line.startsWith(module) && !line.endsWith(" 0"));
    return {
      file,
      passed: printed.match(/--- PASS/g)?.length ?? 0,
      failed: printed.match(/--- FAIL/g)?.length ?? 0,
      places: blocks.map((line) => line.slice(module.length + 1).replace(/\.\d+,.*/, "")),
    };
  }

  return [...Map.groupBy(testFiles, (file) => dirname(file))].flatMap(([folder, files]) => {
    rmSync(binary, { force: true });
    output("go", ["test", "-c", "-vet=off", "-coverpkg=./...", "-o", binary, `./${folder}`], root);
    return files.map(run);
  });
}
