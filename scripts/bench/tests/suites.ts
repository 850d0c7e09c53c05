// The projects whose tests are traced, and what it takes to run those.
import { type Package, packageNamed } from "../answers/packages.ts";

export interface Suite extends Package {
  /** A pattern for its test files. */
  tests: string;
  /** For pip or npm to install, beyond what the package itself depends on. */
  needs?: string[];
  /** Flags of its test runner. */
  flags?: string[];
  /** A pattern for test files that no longer compile, and would keep the others from running. */
  outdated?: string;
}

const PYTEST = "pytest==8.3.3";
const VITEST = "vitest@3.2.4";

export const SUITES: Suite[] = [
  {
    ...packageNamed("flask"),
    tests: "tests/test_*.py",
    needs: [PYTEST, "werkzeug==3.1.3", "click==8.1.7", "asgiref==3.8.1", "python-dotenv==1.0.1"],
  },
  { ...packageNamed("jinja"), tests: "tests/test_*.py", needs: [PYTEST] },
  {
    ...packageNamed("hyperkitty"),
    tests: "hyperkitty/tests/**/test_*.py",
    needs: [
      PYTEST,
      "pytest-django==4.9.0",
      "django-debug-toolbar==4.4.6",
      "setuptools==75.6.0",
      "Whoosh",
      "beautifulsoup4",
      "lxml",
      "elasticsearch<9",
    ],
    flags: ["--ds=hyperkitty.tests.settings_test"],
  },
  { ...packageNamed("click"), tests: "tests/test_*.py", needs: [PYTEST] },
  {
    ...packageNamed("zod"),
    tests: "src/**/*.test.ts",
    needs: [VITEST, "recheck", "@web-std/file", "@seriousme/openapi-schema-validator"],
  },
  {
    language: "typescript",
    name: "tldraw-store",
    spec: "@tldraw/store@5.5.2",
    tests: "src/**/*.test.ts",
    needs: [VITEST],
  },
  {
    language: "typescript",
    name: "redux-toolkit",
    spec: "@reduxjs/toolkit@2.5.0",
    paths: {
      "@reduxjs/toolkit": ["./src/index.ts"],
      "@reduxjs/toolkit/react": ["./src/react/index.ts"],
      "@reduxjs/toolkit/query": ["./src/query/index.ts"],
      "@reduxjs/toolkit/query/react": ["./src/query/react/index.ts"],
      "@internal/*": ["./src/*"],
    },
    tests: "src/**/*.test.{ts,tsx}",
    needs: [
      VITEST,
      "jsdom@25",
      "react@19",
      "react-dom@19",
      "react-redux@9",
      "msw@2",
      "axios@0",
      "node-fetch@3",
      "query-string@7",
      "@testing-library/react@16",
      "@testing-library/dom@10",
      "@testing-library/user-event@14",
    ],
    flags: ["--environment=jsdom"],
  },
  { ...packageNamed("gin"), tests: "**/*_test.go" },
  { ...packageNamed("zap"), tests: "**/*_test.go" },
  { ...packageNamed("client_golang"), tests: "**/*_test.go", outdated: "**/go_collector_latest_test.go" },
  {
    language: "java",
    name: "commons-codec",
    spec: "commons-codec:commons-codec:1.17.1",
    tests: "src/test/**/*Test.java",
  },
  { ...packageNamed("commons-text"), tests: "src/test/**/*Test.java" },
];
