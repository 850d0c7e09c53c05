// Tests that are too slow for CI, or need more than it installs. Each folder or file here has an npm script.
import type { Config } from "jest";
import { shared } from "../../jest.config.ts";

export default {
  ...shared,
  rootDir: "../..",
  maxWorkers: 2,
  testTimeout: 900_000,
  testMatch: ["<rootDir>/test/long/**/*.test.ts"],
} satisfies Config;
