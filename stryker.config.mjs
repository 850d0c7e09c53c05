// `npm run mutate`. These mutants behave like the original, so no test can kill them:
// - `ANY_DISK` as "". It only has to differ from every `diskKey`, and those are digits.
// - `unseenEdit` true in `initialContext`. The first check clears it on entry, before anything reads it.
// - An empty `id` of the machine. No transition refers to it; it is only a name in statecharts/.
// - The input of `scan` reading `holder` in every state. Only a `busy` finding has one; the test narrows the type.
// - The `found…` guards without their test for `JUDGED`. They guard no other event; the test narrows the type.
// - Four that weaken the tests of `editOfStaleFile` for `EDIT` and for a drift. It guards only `EDIT` in `backingOff`,
//   which is entered only with a drift and never changes it.
export default {
  mutate: ["machines/**/*.ts"],
  testRunner: "jest",
  testRunnerNodeArgs: ["--experimental-vm-modules", "--disable-warning=ExperimentalWarning"],
  jest: {
    enableFindRelatedTests: false,
    config: {
      projects: [],
      extensionsToTreatAsEsm: [".ts"],
      transform: {
        "\\.ts$": [
          "ts-jest",
          {
            useESM: true,
            diagnostics: false,
          },
        ],
      },
      testMatch: ["<rootDir>/test/machines/*.test.ts"],
    },
  },
  concurrency: 1,
  timeoutMS: 30000,
  maxTestRunnerReuse: 40,
  incremental: true,
  disableTypeChecks: false,
  reporters: ["progress-append-only", "clear-text", "json"],
  clearTextReporter: {
    reportTests: false,
    logTests: false,
    allowColor: false,
  },
  thresholds: {
    high: 98,
    low: 95,
    break: 95,
  },
};
