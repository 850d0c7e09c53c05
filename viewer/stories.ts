// Short simulations that play by themselves, with a caption for each step.

export interface Story {
  title: string;
  /** The name of a stimulus, and what to say about it. Playing passes over the steps that have no caption. */
  steps: [move: string, caption?: string][];
}

const CONNECTED = "awaitUserServer: connected";

export const STORIES: Story[] = [
  {
    title: "A first question",
    steps: [
      [CONNECTED],
      ["check: cgc missing", "cgc is not installed, so there is no graph. Questions need neither."],
      ["ask a question", "The agent asks who calls a function. The engine starts its thread."],
      ["answer: done", "It has read the files and answered. The thread stays for the next question."],
    ],
  },
  {
    title: "An edit that breaks a caller",
    steps: [
      [CONNECTED],
      ["check: clean"],
      ["edit prices.py", "The agent changes the parameters of a function."],
      ["ask a question", "With agent.editNotes on, the engine is asked what that has broken."],
      ["after quiet"],
      ["scan: stale", "Meanwhile the graph is synced. Neither waits for the other."],
      ["sync: clean"],
      ["answer: 2 uses are broken", "Two calls no longer fit, and the panel says so."],
      ["edit cart.py", "The agent mends both calls."],
      ["ask a question", "That edit is reviewed too."],
      ["after quiet"],
      ["scan: stale, edited again"],
      ["sync: clean"],
      ["answer: nothing is broken", "Nothing is broken now, so the panel's line is gone."],
    ],
  },
  {
    title: "A first index",
    steps: [
      [CONNECTED, "Pi starts in a project that cgc has never seen."],
      ["check: never built", "There is no graph, and none is built without consent."],
      ["/cgc index", "The user asks for one. Every command checks first."],
      ["check: never built", "There is still no graph, so the index starts."],
      ["progress", "The chip shows how far it is."],
      ["index: clean", "The graph equals the files, and the chip says ready."],
    ],
  },
  {
    title: "An edit",
    steps: [
      [CONNECTED],
      ["check: clean", "The graph equals the files."],
      ["edit cart.py", "The agent edits a file. The chip stops saying ready at once."],
      ["after quiet", "No more edits come, so a scan looks for what has changed."],
      ["scan: stale", "One file differs, and a sync starts by itself."],
      ["sync: clean", "The graph equals the files again."],
    ],
  },
  {
    title: "A lock",
    steps: [
      [CONNECTED],
      ["check: locked", "Another process has locked the database. Its lock is never broken."],
      ["edit cart.py", "Edits are still noticed."],
      ["after quiet", "A scan needs no database."],
      ["scan: stale", "The lock is still there, so stale files are only counted."],
      ["edit cart.py", "The other process ends, and there is another edit."],
      ["after quiet", "The scan also looks whether that process still runs."],
      ["scan: edited again, holder ended", "It has ended, so the database is tried again."],
      ["check: stale, edited again", "The database opens, and the sync starts."],
      ["sync: clean", "The graph has caught up."],
    ],
  },
  {
    title: "A rebuild",
    steps: [
      [CONNECTED],
      ["check: corrupt", "The database will not open. Nothing is repaired without consent."],
      ["/cgc rebuild", "The user asks for a rebuild. Every command checks first."],
      ["check: corrupt", "The damage is still there. The user is told what a rebuild would do, and asked."],
      ["confirm: yes", "Only a yes starts a rebuild."],
      ["rebuild: clean", "The new graph equals the files."],
    ],
  },
];
