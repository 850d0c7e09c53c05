// What lives from one session_start to its session_shutdown.

import type { Configuration } from "../commands/configuration.ts";
import type { AgentTools } from "../hud/words.ts";
import type { Session } from "../session/session.ts";
import type { AnswerEntry } from "./drawing.ts";
import type { EditNotes } from "./notes.ts";

export interface Active {
  session: Session;
  cwd: string;
  configuration: Configuration;
  /** Only Pi's newer releases let an extension register an MCP server. */
  canServe: boolean;
  /** As this session was started, whatever the settings have become since. */
  agentTools: AgentTools;
  /** With `agent.editNotes`. */
  editNotes: EditNotes | undefined;
  /** Puts an answer into the transcript, out of the model's sight. Missing where the host has no such place. */
  keep: ((entry: AnswerEntry) => void) | undefined;
  /** Aborts when the session ends. */
  lifetime: AbortSignal;
  /** Reads the settings files again, and applies to the machine and the display what needs no restart. */
  reloadSettings(): void;
  /** Ends the machine and its processes, and starts them again with the settings as they are now. */
  restart(): Promise<Active | undefined>;
}
