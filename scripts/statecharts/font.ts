// The pictures carry their own font and are measured with it, so they look the same whatever a reader has installed.
import { readFileSync } from "node:fs";
import { create, type Font } from "fontkit";

export const FONT_PACKAGE = "@fontsource/arimo";
export const FONT_SIZE = 14;
export const LINE_HEIGHT = 16;

const file = readFileSync(new URL(import.meta.resolve("@fontsource/arimo/files/arimo-latin-400-normal.woff2")));
const font = create(file) as Font;

export const FONT_FACE = `@font-face{font-family:Chart;src:url(data:font/woff2;base64,${file.toString("base64")})}`;

export const textWidth = (text: string): number =>
  Math.ceil((font.layout(text).advanceWidth * FONT_SIZE) / font.unitsPerEm);
