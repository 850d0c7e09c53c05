// Asks for consent. Anything but a deliberate yes is a no.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RebuildPlan } from "../../machines/parts.ts";
import { removalQuestion } from "../hud/projects.ts";
import { rebuildQuestion } from "../hud/rebuild-question.ts";
import { plain } from "../hud/text.ts";
import { modeOf } from "./mode.ts";

const plainLines = (text: string) => text.replace(/^( *)(.*)$/gm, (_, indent, line) => indent + plain(line));

export async function askYesNo(
  ctx: ExtensionContext,
  title: string,
  text: string,
  signal?: AbortSignal,
): Promise<boolean> {
  try {
    const mode = modeOf(ctx);
    if (mode === "headless" || signal?.aborted) return false;
    if (mode === "rpc") return (await ctx.ui.confirm(plain(title), plainLines(text), { signal })) === true;
    // Pi's own confirm starts on Yes, so an Enter meant for the prompt would be consent.
    return (await ctx.ui.select(`${plain(title)}\n\n${plainLines(text)}`, ["No", "Yes"], { signal })) === "Yes";
  } catch {
    return false;
  }
}

export function confirmRebuild(ctx: ExtensionContext, plan: RebuildPlan, signal: AbortSignal): Promise<boolean> {
  const { title, text } = rebuildQuestion(plan);
  return askYesNo(ctx, title, text, signal);
}

export function confirmRemoval(ctx: ExtensionContext, roots: string[], signal: AbortSignal): Promise<boolean> {
  const { title, text } = removalQuestion(roots);
  return askYesNo(ctx, title, text, signal);
}
