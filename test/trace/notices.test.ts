// A trace holds the notices that the extension gave, and no others.
import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { FINDINGS } from "../hud/statuses.ts";
import { usePi } from "../pi/fake-pi.ts";
import { until } from "../support/until.ts";

const { scratch, startPi } = usePi();

/** Ends in the check that /cgc doctor asks for. */
async function tracedNotices(pi: Awaited<ReturnType<typeof startPi>>, found: object): Promise<string[]> {
  await pi.run("doctor --trace");
  await pi.answer("check", found);
  const file = await until(() => /Trace written to (\S+)/.exec(pi.notices.join("\n"))?.[1]);
  return JSON.parse(readFileSync(file, "utf8")).steps.flatMap(({ notices }) => notices);
}

test("a warning that was given is in the trace, word for word", async () => {
  const pi = await startPi(FINDINGS.unindexed);
  const given = [...pi.notices];
  expect(given).toHaveLength(1);
  expect((await tracedNotices(pi, FINDINGS.unindexed)).map((text) => `warning: ${text}`)).toEqual(given);
});

test.each([
  ["a setting mutes it", FINDINGS.unindexed, { "hud.warnUnindexed": false }, "tui"],
  ["the folder is no project", { state: "unavailable", reason: "root-refused" }, {}, "tui"],
  ["there is no display", FINDINGS.busy, {}, "rpc"],
])("a warning is not in the trace if %s", async (_, found, settings, mode) => {
  scratch.write({ project: settings });
  const pi = await startPi(found, { mode });
  expect(pi.notices).toEqual([]);
  expect(await tracedNotices(pi, found)).toEqual([]);
});
