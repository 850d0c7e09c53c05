// Traces pytest by `sys.monitoring`.
import { join } from "node:path";
import { output } from "../../programs.ts";
import { runOffline } from "../offline.ts";
import type { Job, Run } from "../trace.ts";
import { countIn, takeLines } from "./log.ts";

export function tracePython({ suite: { needs = [], flags = [] }, root, scratch, testFiles }: Job): Run[] {
  const python = join(scratch, "venv/bin/python");
  const log = join(scratch, "log");
  output("python", ["-m", "venv", "venv"], scratch);
  output(python, ["-m", "pip", "install", "--editable", root, ...needs], scratch);
  const pytest = [python, "-P", join(import.meta.dirname, "traced_pytest.py"), "-q", ...flags];
  return testFiles.map((file) => {
    const printed = runOffline([...pytest, file], { cwd: root, env: { TRACE_LOG: log } });
    const [passed, failed] = [countIn(printed, /(\d+) passed/g), countIn(printed, /(\d+) failed/g)];
    return { file, passed, failed, places: takeLines(log) };
  });
}
