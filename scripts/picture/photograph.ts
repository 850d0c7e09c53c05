// Turns what a terminal shows, colours included, into a PNG by way of Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { AnsiUp } from "ansi_up";

const CELL = { width: 8.43, height: 18 };
const MARGIN = 14;

export function photograph(screen: string, columns: number, file: string): void {
  const folder = mkdtempSync(join(tmpdir(), "cgc-picture-"));
  const page = join(folder, "screen.html");
  const style = `margin: ${MARGIN}px; font: 14px/${CELL.height}px 'DejaVu Sans Mono', monospace; color: #d4d4d4`;
  const text = `<pre style="${style}">${new AnsiUp().ansi_to_html(screen)}</pre>`;
  writeFileSync(page, `<!doctype html><meta charset="utf-8"><body style="margin: 0; background: #18181e">${text}`);

  const size = [columns * CELL.width, screen.split("\n").length * CELL.height].map(
    (side) => Math.ceil(side) + 2 * MARGIN,
  );
  // Chromium's sandbox refuses to run as root, and the page is our own.
  const flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--force-device-scale-factor=1.5"];
  const job = [`--user-data-dir=${folder}`, `--window-size=${size}`, `--screenshot=${resolve(file)}`];
  try {
    execFileSync("chromium", [...flags, ...job, pathToFileURL(page).href], { stdio: "pipe" });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
