// The viewer as one file that needs no network: its page, style, script, font and picture.
import { globSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { chartFingerprint } from "../../src/trace/fingerprint.ts";
import { DRAWN_REGIONS } from "../../viewer/chart/outline.ts";
import { FONT_FACE, FONT_PACKAGE } from "./font.ts";
import { layOut, moved, widthOf } from "./layout.ts";
import { draw } from "./svg.ts";

/** What the page can show legibly in a window of 1280 by 720. */
const WIDTH = 765;
/** What a region leaves to the one on its right. */
const ROOM_FOR_NEXT = 185;
const GAP = 4;

const read = (path: string) => readFileSync(path, "utf8");

function licences(bundledFiles: string[]): string {
  const packages = bundledFiles.flatMap((file) => /(?<=node_modules\/)(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const texts = [...new Set([...packages, FONT_PACKAGE])]
    .sort()
    .map((name) => `${name}:\n\n${globSync(`node_modules/${name}/{LICENSE,license}`).map(read)[0]}`);
  return `<!--\nThe licences of what is bundled.\n\n${texts.join("\n").replaceAll("\r", "")}-->`;
}

async function regionsSideBySide(): Promise<string> {
  const drawn: string[] = [];
  let x = 0;
  for (const region of DRAWN_REGIONS) {
    const widest = WIDTH - x - (region === DRAWN_REGIONS.at(-1) ? 0 : ROOM_FOR_NEXT);
    // The page labels the arrows itself, and only those of one state.
    const layout = await layOut(region, { widest, direction: "DOWN", labelling: () => [] });
    drawn.push(draw(moved(layout, { x, y: 0 })));
    x += widthOf(layout) + GAP;
  }
  return drawn.join("\n");
}

export async function viewerPage(): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: ["viewer/main.ts"],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "esm",
    target: "es2023",
    lineLimit: 200,
  });
  const parts: Record<string, string> = {
    licences: licences(Object.keys(metafile.inputs)),
    style: `<style>\n${FONT_FACE}\n${read("viewer/chart/style.css")}${read("viewer/style.css")}</style>`,
    chart: `<g id="drawing" data-fingerprint="${chartFingerprint()}">\n${await regionsSideBySide()}\n</g>`,
    script: `<script type="module">\n${outputFiles[0]?.text}</script>`,
  };
  return read("viewer/page.html").replace(/<!-- (\w+) -->/g, (comment, name) => parts[name] ?? comment);
}
