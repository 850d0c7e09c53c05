// /cgc setup: moves from a user's own cgc server to the served one, after showing what that changes.
import { editJsonFile, saveSetting } from "../config/save.ts";
import { plain } from "../hud/text.ts";
import type { Call } from "./call.ts";
import { askYesNo } from "./confirm.ts";
import { userServerOf } from "./user-server.ts";

export async function runSetup({ ctx, active: { settings, canServe }, say }: Call): Promise<void> {
  if (!canServe) return say("cgc: this host takes no MCP server from an extension. Give its MCP client pi-cgc mcp.");
  const server = userServerOf(ctx);
  if (settings.values["mcp.serve"] && !server) return say("cgc: serving is on already.");

  const file = settings.files.user;
  const exposure = server?.exposure === "direct" || server?.exposure === "deferred" ? server.exposure : undefined;
  const changes = [
    ...(server ? [`In ${plain(server.file)}: set "enabled": false on the server ${plain(server.name)}.`] : []),
    `In ${plain(file)}: set mcp.serve to true${exposure ? `, and mcp.exposure to ${exposure}` : ""}.`,
    "The agent gets cgc's tools from this extension, which shares the database with syncs and other windows.",
  ];
  if (!(await askYesNo(ctx, "Serve cgc's MCP tools?", changes.join("\n")))) return say("cgc: nothing was changed.");

  // Serving first: should the second change fail, the user's own server still runs, and no second one starts.
  saveSetting(settings.files, "user", "mcp.serve", true);
  if (exposure) saveSetting(settings.files, "user", "mcp.exposure", exposure);
  if (server) editJsonFile(server.file, ["mcpServers", server.name, "enabled"], false);
  say("cgc: serving is on. Run /reload to switch over.");
}
