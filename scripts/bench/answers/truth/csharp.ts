// Builds Truth.cs against the Roslyn that the .NET SDK has inside it, which needs no NuGet, and runs it.
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { inScratch, output } from "../../programs.ts";
import type { Truth } from "../truth.ts";
import { condaTool } from "./conda.ts";

const SDK = "10.0.100";
const RUNTIME = {
  framework: { name: "Microsoft.NETCore.App", version: "10.0.0" },
  configProperties: { "System.Globalization.Invariant": true },
};

const onlyIn = (folder: string) => join(folder, readdirSync(folder)[0]);

export function csharpTruth(root: string): Truth {
  const home = join(condaTool("dotnet-sdk", SDK), "lib/dotnet");
  const [dotnet, compiler] = [join(home, "dotnet"), join(home, "sdk", SDK, "Roslyn/bincore")];
  const library = onlyIn(join(onlyIn(join(home, "packs/Microsoft.NETCore.App.Ref")), "ref"));
  const roslyn = ["", ".CSharp"].map((part) => join(compiler, `Microsoft.CodeAnalysis${part}.dll`));
  const standard = readdirSync(library).flatMap((name) => (name.endsWith(".dll") ? join(library, name) : []));
  return inScratch((scratch) => {
    const references = [...standard, ...roslyn].map((file) => `-reference:${file}`);
    const source = join(import.meta.dirname, "Truth.cs");
    output(dotnet, [join(compiler, "csc.dll"), "-out:Truth.dll", ...references, source], scratch);
    for (const file of roslyn) copyFileSync(file, join(scratch, basename(file)));
    writeFileSync(join(scratch, "Truth.runtimeconfig.json"), JSON.stringify({ runtimeOptions: RUNTIME }));
    return JSON.parse(output(dotnet, [join(scratch, "Truth.dll"), library], root));
  });
}
