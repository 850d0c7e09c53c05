// Bundles the entries into dist/. One file each, with no runtime import of Pi, is what Pi loads fastest.
// One such import would send it through Pi's transpiler, for 1.5 s, and fail on older hosts.
// Pi runs this in a git clone without the dev dependencies, which is why esbuild is not one of them.
import { build } from "esbuild";
import { buildGrammars } from "./grammars.mjs";

buildGrammars();

await build({
  entryPoints: {
    extension: "src/pi/extension.ts",
    cli: "src/cli/main.ts",
    "answers-thread": "src/answers/host/thread.ts",
    relay: "src/mcp/relay.ts",
  },
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node22",
  mainFields: ["module", "main"],
  // Half the text to parse at Pi's start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  logLevel: "warning",
  // cross-spawn is CommonJS.
  banner: {
    js: 'import { createRequire as newRequire } from "node:module"; const require = newRequire(import.meta.url);',
  },
});
