// Traces JUnit by a call that is put at the start of each method, with a JVM for each test class.
import { globSync, symlinkSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { editEach, insertion } from "../../functions/functions.ts";
import { dependenciesOf, junitConsole } from "../../maven.ts";
import { output } from "../../programs.ts";
import { runOffline } from "../offline.ts";
import type { Job, Run } from "../trace.ts";
import { countIn, takeLines } from "./log.ts";

const TESTS = "src/test/java";

export function traceJava({ suite, root, scratch, testFiles, functions }: Job): Run[] {
  const [log, classes] = [join(scratch, "log"), join(scratch, "classes")];
  editEach(root, functions, ({ file, line, body }) => [
    insertion(body.start + 1, `tracing.Trace.run("${file}:${line}");`),
  ]);
  // A jar of sources has the resources among them.
  symlinkSync("java", join(root, "src/test/resources"));
  const path = [junitConsole(), classes, "src/main/java", TESTS, ...dependenciesOf(suite)].join(delimiter);
  const sources = [...globSync("src/*/java/**/*.java", { cwd: root }), join(import.meta.dirname, "Trace.java")];
  output("javac", ["-proc:none", "-encoding", "UTF-8", "-d", classes, "-cp", path, ...sources], root);

  const junit = ["java", "-Xmx1g", "-XX:+UseSerialGC", "-cp", path, "org.junit.platform.console.ConsoleLauncher"];
  return testFiles.map((file) => {
    const className = relative(TESTS, file)
      .replace(/\.java$/, "")
      .replaceAll("/", ".");
    const command = [...junit, "execute", "--details=summary", `--select-class=${className}`];
    const printed = runOffline(command, { cwd: root, env: { TRACE_LOG: log } });
    const [passed, failed] = [countIn(printed, /(\d+) tests successful/g), countIn(printed, /(\d+) tests failed/g)];
    return { file, passed, failed, places: takeLines(log) };
  });
}
