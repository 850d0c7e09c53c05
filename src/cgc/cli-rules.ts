// The rules of cgc 0.6.13, for where no bridge can ask for them. A test compares them with the pinned cgc's.
import { CONSTANTS } from "./constants.ts";

const words = (text: string) => text.split(" ");

export const FILE_RULES = {
  parsed: words(
    ".c .cjs .cpp .cs .css .cts .d.ts .dart .el .ex .exs .go .h .hh .hpp .hs .html .ipynb .java .js .jsx .kt .lua " +
      ".mjs .mts .php .pl .pm .py .rb .rs .sc .scala .sol .svelte .swift .ts .tsx .vue",
  ),
  bare: words(".bat .cfg .ini .json .md .ps1 .sh .toml .txt .yaml .yml"),
  bareNames: words(".dockerignore .env .gitignore Dockerfile Makefile"),
  buildFiles: CONSTANTS.buildFiles,
  parserInputs: CONSTANTS.parserInputs,
  defaultPatterns: words(
    "node_modules/ venv/ .venv/ env/ .env/ dist/ build/ target/ out/ obj/ .git/ __pycache__/ " +
      "*.png *.jpg *.jpeg *.gif *.svg *.mp4 *.mp3 *.zip *.tar *.gz",
  ),
};

export const IGNORED_FOLDERS = "node_modules,venv,.venv,env,.env,dist,build,target,out,.git,.idea,.vscode,__pycache__";
