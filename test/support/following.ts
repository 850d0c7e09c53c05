// A Pi extension that follows ours on pi.events, as any other could, and logs what it hears to $HEARD.
import { appendFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function following(pi: ExtensionAPI): void {
  pi.events.on("cgc:status", (event) => appendFileSync(process.env.HEARD ?? "", `${JSON.stringify(event)}\n`));
}
