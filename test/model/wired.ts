// The real extension (settings, composition root, commands, HUD) on held work, in a Pi that only records.
import { strict as assert } from "node:assert";
import { fileURLToPath } from "node:url";
import type { Policy } from "../../machines/context.ts";
import { createExtension } from "../../src/pi/extension.ts";
import { createBench } from "../../viewer/simulation/bench.ts";
import type { Stimulus } from "../../viewer/simulation/stimuli.ts";
import type { Sight } from "./rules.ts";
import { watched } from "./watched.ts";

const NOWHERE = "/nonexistent";
const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const STATE_WORDS = { clean: "ready", drift: "stale" };
const WORK_WORDS = {
  awaitUserServer: "checking",
  check: "checking",
  index: "indexing",
  sync: "syncing",
  rebuild: "rebuilding",
  remove: "removing",
};
const CAUSES = {
  unavailable: /not found|in time|disk is full|cgc.bridge is off/,
  unindexed: /\/cgc index/,
  busy: /cgc mcp start|[Aa]nother process/,
  corrupt: /\/cgc rebuild/,
};

function wordFor({ running: [actor], status: { state, reason, settled } }: Sight): string {
  const aboutToScan = reason === "unscanned" && !settled && !actor?.startsWith("confirm");
  return WORK_WORDS[actor] ?? (aboutToScan ? "checking" : (STATE_WORDS[state] ?? state));
}

function withSettings<T>(policy: Policy, act: () => T): T {
  const { env } = process;
  process.env = {
    HOME: NOWHERE,
    CGC_LIFECYCLE_AUTO_CREATE: `${policy.autoCreate}`,
    CGC_LIFECYCLE_SYNC_ON_START: `${policy.syncOnStart}`,
    CGC_FRESHNESS_AUTO_SYNC: `${policy.autoSync}`,
    CGC_FRESHNESS_MAX_SYNCS_PER_SESSION: `${policy.maxSyncsPerSession}`,
  };
  try {
    return act();
  } finally {
    process.env = env;
  }
}

export function startWired(policy: Policy) {
  const bench = createBench();
  const hooks = {};
  const commands = {};
  const notices: { text: string; level: string }[] = [];
  const warned = new Set<string>();
  let chip: string | undefined;
  let commanded = false;
  let dialog: Promise<boolean>;

  const ui = {
    theme: { fg: (_, text) => text },
    setStatus: (key, text) => {
      chip = key === "cgc" ? text : `wrong key ${key}`;
    },
    notify: (text, level) => notices.push({ text, level }),
    async select(_title, _options, { signal }) {
      dialog = bench.hold("confirm", { signal });
      return (await dialog) ? "Yes" : "No";
    },
  };
  const ctx = { cwd: NOWHERE, mode: "tui", hasUI: true, ui, isProjectTrusted: () => false };
  const pi = {
    on: (name, hook) => Object.assign(hooks, { [name]: hook }),
    registerCommand: (name, { handler }) => Object.assign(commands, { [name]: handler }),
    events: { emit: () => undefined },
  };

  // The extension turns a broken dialog into a no. The machine must cope with one too, so the failure is let through.
  function begin(options) {
    const started = bench.start({
      ...options,
      confirmRemoval: (roots, signal) => bench.hold("confirmRemoval", { signal }, roots),
      confirm: (plan, signal) => Promise.all([options.confirm(plan, signal), dialog]).then(([yes]) => yes),
    });
    // The display warns of a missing graph only in a folder that is a project.
    return { ...started, subscribe: (tell) => started.subscribe((status) => tell({ ...status, root: PROJECT })) };
  }
  createExtension(() => bench.work, begin)(pi);
  withSettings(policy, () => hooks.session_start({}, ctx));
  const session = bench.session();
  const witnessed = watched(bench, policy);

  /** The way that Pi would deliver it, where that differs from the bench's. */
  function throughPi(stimulus: Stimulus) {
    if (stimulus.type === "shutdown") return () => hooks.session_shutdown({}, ctx);
    const typed = stimulus.kind === "event" && stimulus.type.startsWith("/cgc ");
    if (!typed || witnessed.history().stopped) return undefined;
    return () => {
      const last = session.steps().at(-1);
      commands.cgc(stimulus.type.slice("/cgc ".length), ctx);
      // /cgc answers by itself while an earlier command is under way. Other callers do not.
      if (session.steps().at(-1) === last) session.send(stimulus.event);
    };
  }

  function checkDisplay(before: Sight, after: Sight, fresh: typeof notices): void {
    if (witnessed.history().stopped) {
      assert.deepEqual([chip, fresh.length, bench.world.closed, bench.world.onHint], [undefined, 0, true, undefined]);
      return;
    }
    assert.match(chip, new RegExp(`^cgc \\S ${wordFor(after)}\\b`));

    const { lastAction, state, reason, settled } = after.status;
    const answersCommand = lastAction?.by === "command" && lastAction.id !== before.status.lastAction?.id;
    commanded ||= answersCommand;
    for (const { text } of answersCommand ? [] : fresh.filter(({ level }) => level === "warning")) {
      const condition = /^cgc (unindexed|busy|corrupt):/.exec(text)?.[1] ?? text;
      assert.ok(!warned.has(condition), `Broken: each warning is shown at most once: ${text}`);
      warned.add(condition);
    }
    // After a command its own notice explains the state, which test/pi checks.
    if (settled && state in CAUSES && reason !== "unchecked" && !commanded) {
      const named = ({ text }) => text.startsWith(`cgc ${state}:`) && CAUSES[state].test(text);
      assert.ok(notices.some(named), `Broken: a user is told why cgc is ${state}`);
    }
  }

  return {
    bench,
    history: witnessed.history,
    /** Checks the rules, the chip and the notices. */
    async play(stimulus: Stimulus): Promise<Sight> {
      const before = witnessed.history().sight;
      const told = notices.length;
      const after = await witnessed.play(stimulus, throughPi(stimulus));
      checkDisplay(before, after, notices.slice(told));
      return after;
    },
  };
}
