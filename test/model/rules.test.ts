// A rule that cannot fail is worth nothing, so each consent guard is broken on purpose and must be caught by name.
import { afterEach, expect, test } from "@jest/globals";
import { lifecycle } from "../../machines/lifecycle.ts";
import { explore } from "./model.ts";

const { guards } = lifecycle.implementations;
const real = { ...guards };
afterEach(() => void Object.assign(guards, real));

const CAUTIOUS = { autoCreate: false, syncOnStart: false, autoSync: false, maxSyncsPerSession: 500 };
const EAGER = { autoCreate: true, syncOnStart: true, autoSync: true, maxSyncsPerSession: 1 };

test.each([
  ["rebuildConfirmed", true, CAUTIOUS, "a rebuild is entered only by a yes"],
  ["removalConfirmed", true, CAUTIOUS, "projects are removed only by a yes"],
  ["graphChangeUnseen", false, CAUTIOUS, "a session does not settle on a graph that another process has changed"],
  ["isUnavailable", false, CAUTIOUS, "a hint makes an unavailable cgc be looked at again"],
  ["queryWaiting", true, EAGER, "the budget is charged for automatic runs that no query waits for"],
  ["autoCreate", true, CAUTIOUS, "no index is created without autoCreate or a command"],
  ["syncOnStart", true, CAUTIOUS, "no automatic sync runs with its setting off"],
  ["autoSync", true, CAUTIOUS, "no automatic sync runs with its setting off"],
  ["withinBudget", true, EAGER, "the budget holds"],
  ["mayRetry", true, CAUTIOUS, "there is at most one automatic retry"],
  ["editedAfterHolderEnded", true, CAUTIOUS, "a held lock is tried again only on command|clean is entered only"],
  ["editUnseen", false, CAUTIOUS, "a session does not settle before it has looked at every hint"],
  ["commandWaiting", false, CAUTIOUS, "a command is never left waiting"],
])("with %s stuck at %s, the model names the broken rule", (guard, answer, policy, rule) => {
  guards[guard] = () => answer;
  expect(() => explore(policy)).toThrow(new RegExp(rule));
});
