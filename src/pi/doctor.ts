// /cgc doctor.
import { doctorReport, examine } from "../hud/doctor.ts";
import { lookOf, type Paint, UNPAINTED } from "../hud/look.ts";
import { plain } from "../hud/text.ts";
import { findUserServer } from "../mcp/user-config.ts";
import { writeTrace } from "../trace/write.ts";
import { type Call, freshStatus } from "./call.ts";
import { modeOf } from "./mode.ts";

export async function doctor(call: Call, option: string | undefined): Promise<void> {
  const status = await freshStatus(call);
  const trace = option === "--trace" ? `\nTrace written to ${plain(await writeTrace(call.active.session))}` : "";
  const active = call.current();
  if (!active) return;

  const { ctx } = call;
  const { settings, cwd, canServe } = active;
  // Older Pi knows nothing of trust.
  const userServer = findUserServer({ cwd, env: process.env, trusted: ctx.isProjectTrusted?.() ?? true });
  const coloured = modeOf(ctx) === "tui" && lookOf(settings.values, process.env).colour;
  const paint: Paint = coloured ? (tone, text) => ctx.ui.theme.fg(tone, text) : UNPAINTED;
  const results = examine({ status, caller: "/cgc", settings, userServer, canServe });
  call.say(`cgc doctor\n${doctorReport(results, paint)}${trace}`);
}
