// How answers are drawn in Pi's transcript: a tool call as one line that expands, and a command's answer whole.
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { printable } from "../answers/render/render.ts";
import { count } from "../hud/text.ts";
import { clipEnd, widthOf } from "../hud/width.ts";

export const ANSWER_ENTRY = "cgc-answer";

export interface AnswerEntry {
  asked: string;
  text: string;
}

const linesIn = (text: string) => text.split("\n").map((line) => printable(line).replaceAll("\t", "  "));

/** Source must keep its spaces, so a long line is broken wherever it is full. */
function broken(line: string, width: number): string[] {
  const pieces: string[] = [];
  let rest = line;
  for (; widthOf(rest) > width && width > 1; rest = rest.slice(pieces.at(-1)?.length))
    pieces.push(clipEnd(rest, width, "") || rest.slice(0, 1));
  return [...pieces, clipEnd(rest, width, "")];
}

/** Pi renders the transcript at every keystroke. */
function component(draw: (width: number) => string[]) {
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width: number): string[] {
      if (drawn?.width !== width) drawn = { width, lines: draw(width) };
      return drawn.lines;
    },
    invalidate(): void {
      drawn = undefined;
    },
  };
}

export function toolDrawing(tool: string): Pick<ToolDefinition, "renderCall" | "renderResult"> {
  const titleOf = (args: unknown) =>
    linesIn(["cgc", tool, ...Object.values(args ?? {}).filter((value) => typeof value === "string")].join(" ")).join(
      " ",
    );
  type State = { hasResult?: boolean } | undefined;
  return {
    // The result's line takes the place of this one.
    renderCall: (args, theme, context) => ({
      render: (width) =>
        (context?.state as State)?.hasResult ? [] : [theme.fg("toolTitle", clipEnd(titleOf(args), width, "…"))],
      invalidate: () => undefined,
    }),

    renderResult({ content }, { expanded }, theme, context) {
      const state = context?.state as State;
      if (state) state.hasResult = true;
      const lines = linesIn(content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"));
      const hint = context?.keyText?.("app.tools.expand");
      const summary =
        lines.length === 1 || context?.isError
          ? lines.at(-1)
          : `${count(lines.length, "line")}${hint ? ` (${hint} to expand)` : ""}`;
      const title = state ? titleOf(context.args) : "";
      return component((width) => {
        const head = clipEnd(title, width, "…");
        if (!expanded)
          return [
            theme.fg("toolTitle", head) +
              theme.fg("muted", clipEnd(`${head && ": "}${summary}`, width - widthOf(head), "…")),
          ];
        return [
          theme.fg("toolTitle", head),
          ...lines.flatMap((line) => broken(line, width)).map((line) => theme.fg("toolOutput", line)),
        ];
      });
    },
  };
}

/** Older hosts have neither way to draw, and show their own. */
export function registerDrawing(pi: ExtensionAPI, toolPrefix: string): void {
  pi.registerToolRenderer?.((name, next) =>
    name.startsWith(toolPrefix) ? toolDrawing(name.slice(toolPrefix.length)) : next(),
  );
  pi.registerEntryRenderer?.<AnswerEntry>(ANSWER_ENTRY, ({ data }, _, theme) =>
    component((width) => [
      theme.fg("muted", clipEnd(` ${linesIn(String(data?.asked)).join(" ")}`, width, "…")),
      ...linesIn(String(data?.text)).flatMap((line) => broken(line, width - 1).map((piece) => ` ${piece}`)),
    ]),
  );
}
