// `add_code_to_graph` on this project is the command "index" of the machine, in the guise of one of cgc's jobs.
// cgc's own job would write beside the machine, and would make a sub-folder a second project over the same files.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { type Caller, explain } from "../hud/explain.ts";
import type { Session } from "../session/session.ts";
import { isWithin } from "../workspace/root.ts";
import { isPartOfProject, realPathIn } from "./paths.ts";
import { failedResult, type ToolCall, type ToolResult, textResult } from "./result.ts";

interface Job {
  job_id: string;
  status: "running" | "completed" | "failed";
  path: string;
  start_time: string;
  end_time: string | null;
  total_files: number;
  processed_files: number;
  errors: string[];
}

const json = (value: object) => textResult(JSON.stringify(value, null, 2));

export function createIndexJobs(caller: Caller) {
  const jobs = new Map<unknown, Job>();

  function start(session: Session, path: string): Job {
    const job: Job = {
      job_id: randomUUID(),
      status: "running",
      path,
      start_time: new Date().toISOString(),
      end_time: null,
      total_files: 0,
      processed_files: 0,
      errors: [],
    };
    jobs.set(job.job_id, job);
    const unsubscribe = session.subscribe(({ progress }) => {
      if (progress?.phase === "writing")
        Object.assign(job, { total_files: progress.total, processed_files: progress.done });
    });
    void session.command("index").then((status) => {
      unsubscribe();
      const done = status.lastAction?.outcome === "done" || status.state === "clean";
      job.status = done ? "completed" : "failed";
      job.errors = done ? [] : [explain(status, caller)];
      job.end_time = new Date().toISOString();
    });
    return job;
  }

  async function add(session: Session, { repo_path, path, graph_name }: ToolCall["arguments"], signal: AbortSignal) {
    const given = path ?? repo_path;
    const status = await session.until(({ reason, settled }) => settled || reason !== "unchecked", signal);
    const { root, state, activity } = status;
    if (typeof given !== "string" || root === null || graph_name) return undefined;
    const folder = realPathIn(root, given);
    if (!existsSync(folder)) return undefined;
    if (folder !== root && isWithin(folder, root)) {
      return failedResult(`${folder} contains this project. Index each project from its own folder.`);
    }
    // A folder that the project ignores, such as a vendored library, is a project of its own.
    await session.work.staleNow(signal);
    if (!isPartOfProject(session, root, folder)) return undefined;
    if (state !== "clean" && state !== "drift" && state !== "unindexed") return failedResult(explain(status, caller));
    if (state !== "unindexed" && activity !== "indexing") {
      return json({ success: false, message: `Repository '${given}' is already indexed, as part of ${root}.` });
    }
    const { job_id } = start(session, root);
    return json({
      success: true,
      job_id,
      message: `Background processing started for ${root}`,
      instructions: `Use 'check_job_status' with job_id '${job_id}' to monitor progress`,
    });
  }

  /** Resolves with undefined for a call that is cgc's to answer. */
  return async (
    session: Session,
    { name, arguments: given }: ToolCall,
    signal: AbortSignal,
  ): Promise<ToolResult | undefined> => {
    if (name === "add_code_to_graph") return add(session, given, signal);
    if (name === "check_job_status" && jobs.has(given.job_id))
      return json({ success: true, job: jobs.get(given.job_id) });
    if (name !== "list_jobs" || jobs.size === 0) return undefined;
    const { text } = await session.work.callTool({ name, arguments: given }, signal);
    const all = [...jobs.values(), ...(text.startsWith("{") ? (JSON.parse(text).jobs ?? []) : [])];
    return json({ success: true, jobs: all, total_jobs: all.length });
  };
}
