// /cgc remove and prune, on held work. test/e2e/housekeeping has them on real databases.
import { expect, test } from "@jest/globals";
import { WorkFailure } from "../../machines/report.ts";
import { FINDINGS } from "../hud/statuses.ts";
import { usePi } from "./fake-pi.ts";

const { scratch, startPi } = usePi();
const only = (pattern: RegExp) => [expect.stringMatching(pattern)];

async function asking(command: string, found: object = FINDINGS.clean) {
  const pi = await startPi(FINDINGS.clean);
  pi.projects.push({ root: scratch.project, exists: true }, { root: `${scratch.home}/old\x1b[2J`, exists: false });
  await pi.run(command);
  await pi.answer("check", found);
  return pi;
}

test("prune names only the projects whose folder is gone, as plain text, and Escape is a no", async () => {
  const pi = await asking("prune");
  const [{ title, body }] = pi.dialogs;
  expect([title.match(/^ {2}.*/gm), body]).toEqual([[`  ${scratch.home}/old`], ["No", "Yes"]]);
  await pi.reply(undefined);
  expect([pi.calls, pi.notices]).toEqual([["check", "check"], only(/nothing was removed/)]);
});

test("a removal shows in the chip, and its failure says what may be left", async () => {
  const pi = await asking("remove");
  await pi.reply("Yes");
  expect(pi.chip()).toMatch(/removing/);
  await pi.answer(`remove ${scratch.project}`, new WorkFailure("disk-full", "No space left on device"));
  expect(pi.notices).toEqual(only(/^warning: cgc could not remove .*No space left.*\/cgc list/));
});

test("a lock stops it before the question", async () => {
  const pi = await asking("remove", FINDINGS.busy);
  expect([pi.dialogs, pi.notices]).toEqual([[], only(/nothing was removed\. Process 4242/)]);
});

test.each([
  ["prune", /^info: .*nothing to prune/],
  ["remove ~/typo", /^warning: .*no graph or cache for \/.*\/typo/],
  ["list", /^info: No project/],
])("%s with no projects asks nothing", async (command, notice) => {
  const pi = await startPi(FINDINGS.clean);
  await pi.run(command);
  expect([pi.dialogs, pi.notices]).toEqual([[], only(notice)]);
});
