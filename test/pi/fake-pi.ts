// The real extension and machine, on held work, in a Pi that only records.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach } from "@jest/globals";
import { createExtension } from "../../src/pi/extension.ts";
import { useScratch } from "../config/scratch.ts";
import { heldWork } from "./held-work.ts";

/** Like Pi's own, it throws once its session has been replaced. */
function staleAfterwards(target: object, life: { over: boolean; touchedAfter: string[] }) {
  return new Proxy(target, {
    get(_, name) {
      if (!life.over) return target[name];
      life.touchedAfter.push(String(name));
      throw new Error("This context is stale.");
    },
  });
}

function fakePi(cwd: string, { mode = "tui", ui: overrides = {}, sessionId = randomUUID() }) {
  const life = { over: false, touchedAfter: [] };
  const seen = { chips: [], notices: [], widgets: [], dialogs: [], renders: [], apiCalls: [] };
  const hooks: [string, (event, ctx) => unknown][] = [];
  const commands = new Map();
  const dialog = (kind: string) => (title, body) =>
    new Promise((answer) => seen.dialogs.push({ kind, title, body, answer }));
  const tui = { terminal: { rows: 40 }, requestRender: () => seen.renders.push("requested") };
  const ui = {
    theme: { fg: (_, text) => text },
    setStatus: (key, text) => seen.chips.push(key === "cgc" ? text : `wrong key ${key}`),
    setWidget: (_, factory) => seen.widgets.push(factory?.(tui)),
    notify: (text, level) => seen.notices.push(`${level}: ${text}`),
    ...{ select: dialog("select"), confirm: dialog("confirm"), input: dialog("input") },
    ...overrides,
  };
  const ctx = staleAfterwards(
    {
      cwd,
      mode,
      hasUI: mode === "tui" || mode === "rpc",
      ui,
      isProjectTrusted: () => true,
      sessionManager: { getSessionId: () => sessionId },
    },
    life,
  );
  const recorded = (name: string) => () => void seen.apiCalls.push(name);
  const api = {
    on: (name, handler) => void hooks.push([name, handler]),
    registerCommand: (name, command) => commands.set(name, command),
    events: { emit: () => undefined, on: () => () => undefined },
    getAllTools: () => [],
    ...Object.fromEntries(
      ["sendMessage", "sendUserMessage", "appendEntry", "registerTool", "registerMcpServer"].map((name) => [
        name,
        recorded(name),
      ]),
    ),
  };
  const emit = (type: string, event = {}) =>
    Promise.all(hooks.filter(([name]) => name === type).map(([, handler]) => handler({ type, ...event }, ctx)));

  return {
    ...seen,
    api,
    hooks,
    life,
    emit,
    chip: () => seen.chips.at(-1),
    command: () => commands.get("cgc"),
    async run(args: string) {
      await commands.get("cgc").handler(args, ctx);
      await nextTurn();
    },
    /** Answers the open dialog; a string picks the option that begins with it. */
    async reply(value) {
      const { kind, body, answer } = seen.dialogs.at(-1);
      answer(kind === "select" && value !== undefined ? body.find((option) => option.startsWith(value)) : value);
      await nextTurn();
    },
    async shutDown(reason = "quit") {
      if (!life.over) await emit("session_shutdown", { reason });
      life.over = true;
      await nextTurn();
    },
  };
}

export function usePi() {
  const scratch = useScratch();
  const started = [];
  const { env } = process;
  beforeEach(() => {
    process.env = { HOME: scratch.home, XDG_CACHE_HOME: scratch.folder, LANG: "C.UTF-8" };
  });
  afterEach(async () => {
    for (const pi of started.splice(0)) await pi.shutDown();
    process.env = env;
  });

  let held = heldWork();
  // One factory for all sessions, as in Pi.
  const factory = createExtension(() => held.work);

  /** Starts a session, and answers its first check with `found` if that is given. */
  async function startPi(found?: object, { registrations = 1, reason = "startup", ...options } = {}) {
    held = heldWork();
    const pi = { ...fakePi(scratch.project, options), ...held };
    started.push(pi);
    for (let count = 0; count < registrations; count++) await factory(pi.api);
    await pi.emit("session_start", { reason });
    if (found) await pi.answer("check", found);
    return pi;
  }
  return { scratch, startPi };
}
