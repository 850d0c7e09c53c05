// What lives from one session_start to its session_shutdown.
import type { LoadedSettings } from "../config/load.ts";
import type { Session } from "../session/session.ts";

export interface Active {
  session: Session;
  cwd: string;
  settings: LoadedSettings;
  /** Only Pi's newer releases let an extension register an MCP server. */
  canServe: boolean;
  /** Reads the settings files again, and applies to the machine and the display what needs no restart. */
  reloadSettings(): void;
}
