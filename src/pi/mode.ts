// Who is on the other side of a context.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

export function modeOf(ctx: ExtensionContext): "tui" | "rpc" | "headless" {
  if (!ctx.hasUI) return "headless";
  // Older Pi has no `mode`, and has a UI over RPC too; there its output is not a terminal.
  const mode: string | undefined = ctx.mode;
  return mode === "tui" || (mode === undefined && process.stdout.isTTY) ? "tui" : "rpc";
}
