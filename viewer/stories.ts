// Short simulations that play by themselves, with a caption for each step.

export interface Story {
  title: string;
  /** The name of a stimulus, and what to say about it. The story opens at the first step that has a caption. */
  steps: [move: string, caption?: string][];
}

const CONNECTED = "awaitUserServer: connected";

export const STORIES: Story[] = [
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
