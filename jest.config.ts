import type { Config } from "jest";

export const shared = {
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["ts-jest", { useESM: true, diagnostics: false }] },
  modulePathIgnorePatterns: ["<rootDir>/.stryker-tmp"],
} satisfies Config;

export default {
  maxWorkers: 2,
  testTimeout: 300_000,
  projects: [
    // Starts neither cgc, Pi nor a browser.
    {
      ...shared,
      displayName: "quick",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["/test/e2e/", "/test/long/"],
    },
    { ...shared, displayName: "e2e", testMatch: ["<rootDir>/test/e2e/**/*.test.ts"] },
  ],
} satisfies Config;
