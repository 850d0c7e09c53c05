// statecharts/index.html in a stock Chromium or Firefox, opened from the disk.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "@jest/globals";
import puppeteer, { type Browser, type Page } from "puppeteer-core";
import { ensureProgram } from "../../../scripts/tools.mjs";
import { repository } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

export const BROWSERS = ["chromium", "firefox"];
export const LAPTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };
export const SMALL_PHONE = { width: 360, height: 640 };
export const CONNECTED = "awaitUserServer: connected";

export const generated = (name: string) => pathToFileURL(join(repository, "statecharts", name)).href;

/** Gives each test of the enclosing block a new tab. A test fails if its page throws or asks for anything. */
export function useViewer(name: string) {
  let browser: Browser;
  let folder: string;
  let troubles: string[];

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "cgc-viewer-"));
    // Chromium's sandbox refuses to run as root, and the page is our own.
    const own = name === "firefox" ? { browser: "firefox" as const } : { args: ["--no-sandbox"] };
    const env = { PATH: process.env.PATH, HOME: folder };
    browser = await puppeteer.launch({ executablePath: ensureProgram(name), env, timeout: 120_000, ...own });
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  beforeEach(async () => {
    troubles = [];
    await viewer.newTab();
  });
  afterEach(async () => {
    await viewer.page.close();
    expect(troubles).toEqual([]);
  });

  const viewer = {
    page: undefined as Page,

    async newTab(): Promise<void> {
      if (viewer.page?.isClosed() === false) await viewer.page.close();
      viewer.page = await browser.newPage();
      viewer.page.on("pageerror", (error) => troubles.push(`${error}`));
      viewer.page.on("request", (request) => /^(file|data|about):/.test(request.url()) || troubles.push(request.url()));
    },

    async open(size = LAPTOP): Promise<void> {
      await viewer.page.setViewport(size);
      await viewer.page.goto(generated("index.html"));
      await viewer.shows("#position", "step 0 of 0");
    },

    // biome-ignore lint/performance/useDomNodeTextContent: what is rendered is the point.
    text: (selector: string) => viewer.page.$eval(selector, (node) => node.innerText.replaceAll("\u00a0", " ")),
    texts: (selector: string) => viewer.page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent)),
    active: () => viewer.page.$$eval(".state.active", (nodes) => nodes.map((node) => node.dataset.state)),

    shows: (selector: string, part: string) =>
      until(async () => (await viewer.texts(selector)).join().includes(part), {
        explain: () => viewer.text("body"),
      }),

    /** With the mouse, after scrolling it clear of the parts that stay put on a phone. */
    async click(selector: string, options = {}): Promise<void> {
      await viewer.page.$eval(selector, (node) => node.scrollIntoView({ block: "nearest" }));
      await viewer.page.click(selector, options);
    },

    async play(...moves: string[]): Promise<void> {
      for (const move of moves) await viewer.click(`#stimuli button[value="${move}"]`);
    },

    focused: () => viewer.page.evaluate(() => document.activeElement.textContent),

    /** Stops the page's clock. Returns the function that fires its timers, and says how many there were. */
    async holdTimers(): Promise<() => Promise<number>> {
      await viewer.page.evaluate(() => {
        const held = new Map();
        let last = 0;
        const setTimeout = (fire) => held.set(++last, fire) && last;
        Object.assign(window, { held, setTimeout, clearTimeout: (id) => held.delete(id) });
      });
      return () =>
        viewer.page.evaluate(() => {
          const due = [...window.held.values()];
          window.held.clear();
          for (const fire of due) fire();
          return due.length;
        });
    },

    async load(file: string, content: string | object): Promise<void> {
      writeFileSync(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
      await (await viewer.page.$("#trace")).uploadFile(join(folder, file));
      await viewer.shows("#runs, #problem", file);
    },

    /** Whether a reader sees it without scrolling: its top and bottom are neither off the screen nor covered. */
    inView: (selector: string) =>
      viewer.page.$eval(selector, (node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => node.contains(document.elementFromPoint((left + right) / 2, y)));
      }),

    /** Each piece of text on the page, with the size in pixels at which it is drawn. */
    textSizes: () =>
      viewer.page.$$eval("*", (nodes) =>
        nodes
          .filter((node) => node.getClientRects().length > 0)
          .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
          .map((node) => ({
            text: node.textContent,
            size: Number.parseFloat(getComputedStyle(node).fontSize) * (node.getScreenCTM?.().a ?? 1),
          })),
      ),

    /** The states and labels that overlap another, or whose text leaves their box. */
    async untidy(): Promise<string[]> {
      const boxes = await viewer.page.$$eval("g.label, g.any, g.state:not(.parent)", (nodes) =>
        nodes.map((node) => ({
          name: node.textContent,
          box: node.querySelector("rect").getBoundingClientRect().toJSON(),
          lines: [...node.querySelectorAll("text")].map((line) => line.getComputedTextLength() * line.getScreenCTM().a),
        })),
      );
      expect(boxes.length).toBeGreaterThan(10);
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes
        .filter(
          (a) => a.lines.some((width) => width > a.box.width) || boxes.some((b) => a !== b && overlap(a.box, b.box)),
        )
        .map(({ name }) => name);
    },
  };
  return viewer;
}
