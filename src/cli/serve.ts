// pi-cgc mcp.
import { policyOf } from "../config/load.ts";
import { serveMcp } from "../mcp/server.ts";
import { startSession } from "../session/session.ts";
import { type Call, EXIT, workOf } from "./host.ts";

export async function serve(call: Call): Promise<number> {
  const { values } = call.configuration.settings;
  values["mcp.tools"] = call.invocation.tools ?? values["mcp.tools"];
  const session = startSession({
    work: workOf(call),
    policy: policyOf(values),
    watch: true,
    confirm: async () => false,
  });
  try {
    await Promise.race([serveMcp(session, call.stdin, call.stdout), session.until(() => false, call.signal)]);
  } finally {
    await session.stop();
  }
  return EXIT.done;
}
