// /cgc doctor.
import { runChecks } from "../commands/doctor.ts";
import { doctorReport } from "../hud/doctor.ts";
import { lookOf, type Paint, UNPAINTED } from "../hud/look.ts";
import { plain } from "../hud/text.ts";
import { writeTrace } from "../trace/write.ts";
import { type Call, freshStatus } from "./call.ts";
import { modeOf } from "./mode.ts";

export async function doctor(call: Call, withTrace: boolean): Promise<void> {
  const { session, canServe, lifetime: signal, agentTools } = call.active;
  const status = { ...(await freshStatus(call)), agentTools };
  const trace = withTrace ? `\nTrace written to ${plain(await writeTrace(session))}` : "";
  const configuration = call.current()?.configuration;
  const checks =
    configuration && (await runChecks(configuration, { session, status, caller: "/cgc", canServe, signal }));
  if (!checks || !call.current()) return;

  const { ctx } = call;
  const coloured = modeOf(ctx) === "tui" && lookOf(configuration.settings.values, process.env).colour;
  const paint: Paint = coloured ? (tone, text) => ctx.ui.theme.fg(tone, text) : UNPAINTED;
  // Pi keeps a column free on each side of a notice.
  const width = modeOf(ctx) === "tui" ? process.stdout.columns - 2 : 0;
  call.say(`cgc doctor\n${doctorReport(checks, paint, width)}${trace}`);
}
