// A Pi extension: a model that plays the steps in $SCRIPTED_MODEL/script.json and records each request beside it.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fauxAssistantMessage, fauxProvider, fauxToolCall, type ToolCall } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** An answer, which ends the turn, or a tool call. */
export type Step = string | { tool: string; input: ToolCall["arguments"] };

export default function scriptedModel(pi: ExtensionAPI): void {
  const file = (name: string) => join(process.env.SCRIPTED_MODEL ?? "", name);
  const record = (name: string, value: unknown) => appendFileSync(file(name), `${JSON.stringify(value)}\n`);
  const script: Step[] = JSON.parse(readFileSync(file("script.json"), "utf8"));
  // Pi runs this factory again for each session; the script goes on from where it was.
  const played = readFileSync(file("requests.jsonl"), "utf8").split("\n").length - 1;

  const faux = fauxProvider({ provider: "faux", models: [{ id: "m" }] });
  faux.setResponses(
    script.slice(played).map((step, index) => (request) => {
      record("requests.jsonl", request);
      if (typeof step === "string") return fauxAssistantMessage(step);
      const call = fauxToolCall(step.tool, step.input, { id: `call-${played + index}` });
      return fauxAssistantMessage(call, { stopReason: "toolUse" });
    }),
  );
  pi.registerProvider(faux.provider);
  pi.on("message_end", ({ message }) => {
    if (message.role === "toolResult") record("results.jsonl", message);
  });
}
