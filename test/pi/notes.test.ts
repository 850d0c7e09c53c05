// The size of an edit's note, and what becomes of one that comes too late for its result.
import { expect, test } from "@jest/globals";
import { createEditNotes } from "../../src/pi/notes.ts";

const use = (name: string, file = "cart.py") => ({ file, line: 3, name, problem: "is gone", word: name, source: name });

/** Each review finds what the next of these says. */
async function notesAfter(...reviews) {
  const results = [{ found: [], all: [] }, ...reviews];
  const notes = createEditNotes({ ask: async () => ({ edited: ["price.py"], ...results.shift() }) } as never);
  for (const _ of reviews) await notes.review();
  return notes;
}

test("many breakages fit 400 bytes, and the rest are counted", async () => {
  const all = Array.from({ length: 60 }, (_, at) => use(`größe_${at}`));
  const note = (await notesAfter({ found: all, all })).take();
  expect(Buffer.byteLength(note)).toBeLessThanOrEqual(400);
  expect(note).toContain(`${60 - note.match(/is gone/g).length} more broke`);
});

test("a finding waits for the next result, unless it has been mended by then", async () => {
  const [net, gross] = [use("net"), use("gross")];
  const notes = await notesAfter({ found: [net, gross], all: [net, gross] }, { found: [], all: [{ ...net, line: 9 }] });
  expect([notes.take(), notes.take()]).toEqual(["[cgc] `net` is gone; still used at cart.py:9", undefined]);
});

test("a use in the edited file itself gets no note", async () => {
  const all = [use("net", "price.py")];
  expect((await notesAfter({ found: all, all })).take()).toBeUndefined();
});
