// The viewer as one file that needs no network: its page, style, script and picture.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { chartFingerprint } from "../../src/trace/fingerprint.ts";

const read = (path: string) => readFileSync(path, "utf8");

export async function viewerPage(svg: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: ["viewer/main.ts"],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2023",
    lineLimit: 200,
  });
  const licences = ["xstate/LICENSE", "get-east-asian-width/license"].map((path) => read(`node_modules/${path}`));
  const parts: Record<string, string> = {
    licences: `<!--\nBundled: xstate and get-east-asian-width.\n\n${licences.join("\n")}-->`,
    style: `<style>\n${read("viewer/style.css")}</style>`,
    chart: `<div id="picture" data-fingerprint="${chartFingerprint()}">${svg}</div>`,
    script: `<script type="module">\n${outputFiles[0]?.text}</script>`,
  };
  return read("viewer/page.html").replace(/<!-- (\w+) -->/g, (comment, name) => parts[name] ?? comment);
}
