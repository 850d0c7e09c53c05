// statecharts/index.html in a real browser, opened from the disk with no network.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { type Browser, chromium, type Page } from "playwright-core";
import { findProgram } from "../../scripts/tools.mjs";
import { allStates } from "../../src/trace/chart.ts";
import { piRpc } from "../support/pi.ts";
import { createSandbox, repository } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const VIEWER = pathToFileURL(join(repository, "statecharts/index.html")).href;

let browser: Browser;
let page: Page;
let troubles: string[];

beforeAll(async () => {
  const executablePath = findProgram("chromium");
  if (!executablePath) throw new Error("This test needs chromium. On Debian: sudo apt-get install chromium");
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

beforeEach(async () => {
  page = await browser.newPage({ offline: true, viewport: { width: 1600, height: 900 } });
  troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url() !== VIEWER && troubles.push(`asked for ${request.url()}`));
  await page.goto(VIEWER);
  await page.getByText("step 0 of 0").waitFor();
});
afterEach(async () => {
  await page.close();
  expect(troubles).toEqual([]);
});

const text = (id: string) => page.locator(`#${id}`).innerText();
const lit = () => page.locator("#picture .active").allTextContents();

async function play(...stimuli: string[]): Promise<void> {
  for (const stimulus of stimuli) await page.click(`#stimuli button[value="${stimulus}"]`);
}

async function load(name: string, content: string): Promise<void> {
  await page.setInputFiles("#trace", { name, mimeType: "application/json", buffer: Buffer.from(content) });
  await page.getByText(name).waitFor();
}

test("clicks run the machine, and show the state, the deciding guard and the chip", async () => {
  await play("awaitUserServer: connected", "check: stale", "progress");
  expect(await text("chip")).toMatch(/^cgc . syncing 1\/3/);
  await page.click("#back");
  expect((await lit()).sort()).toEqual(["drift", "syncing"]);
  expect((await page.locator("#taken .guard").last().innerText()).replaceAll("\u00a0", " ")).toContain(
    "(syncOnStart ✓ or autoSync ✗)",
  );
  expect(await page.locator("#picture .transition.taken").count()).toBe(3);
});

test("stepping back and flipping a setting takes another branch", async () => {
  await play("awaitUserServer: connected", "check: never built");
  expect([await text("chip"), await text("notices")]).toEqual([
    "cgc ◌ unindexed",
    expect.stringContaining("autoCreate"),
  ]);
  await page.click("#back");
  await page.getByLabel("autoCreate").check();
  await play("check: never built");
  expect([await text("chip"), await text("notices"), await text("position")]).toEqual([
    "cgc ◐ indexing",
    "",
    "step 3 of 3",
  ]);
  await page.click('#steps button[value="1"]');
  expect(await page.getByLabel("autoCreate").isChecked()).toBe(false);
});

test("after shutdown nothing is enabled, until a new simulation", async () => {
  await play("shutdown");
  expect([await lit(), await page.locator("#stimuli button").count()]).toEqual([["stopped"], 0]);
  await page.click("#restart");
  expect(await text("active")).toBe("unavailable + waiting");
});

test("the keyboard alone gets to ready, and back", async () => {
  await until(async () => {
    await page.keyboard.press("Tab");
    return page.evaluate(() => document.activeElement.value === "awaitUserServer: connected");
  });
  // The focus moves on to the first outcome of the next actor.
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  expect(await text("chip")).toBe("cgc ● ready");
  await page.keyboard.press("ArrowLeft");
  expect(await text("chip")).toBe("cgc ◐ checking");
  await page.keyboard.press("ArrowRight");
  expect(await text("chip")).toBe("cgc ● ready");
});

test.each(["light", "dark"] as const)("all text has a contrast of 4.5 or more in the %s", async (colorScheme) => {
  await page.emulateMedia({ colorScheme });
  await play("awaitUserServer: connected", "check: never built");
  const colours = await page.evaluate(() => {
    const behind = (node) => {
      const colour = getComputedStyle(node).backgroundColor;
      return colour.endsWith(", 0)") ? behind(node.parentElement) : colour;
    };
    const prose = [...document.querySelectorAll("aside :is(p, li, button, small, span, legend, label)")];
    const labels = [...document.querySelectorAll("#picture text")];
    return [
      ...prose.map((node) => [getComputedStyle(node).color, behind(node)]),
      ...labels.map((node) =>
        [node, node.parentElement.querySelector("rect")].map((each) => getComputedStyle(each).fill),
      ),
    ];
  });
  const luminance = (colour: string) => {
    const [red, green, blue] = colour.match(/\d+/g).map((value) => ((Number(value) / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const contrast = (pair: string[]) => Math.max(...pair.map(luminance)) / Math.min(...pair.map(luminance));
  expect(colours.length).toBeGreaterThan(100);
  expect(colours.filter((pair) => !(contrast(pair) >= 4.5))).toEqual([]);
  expect(luminance(colours[0][1]) > 0.5).toBe(colorScheme === "light");
});

test("the picture shows every state, and no label overlaps another or leaves its box", async () => {
  const boxes = await page.evaluate(() =>
    [...document.querySelectorAll("#picture :is(.edgeLabel, .node):has(text)")].map((node) => ({
      name: node.textContent,
      box: node.querySelector("rect").getBoundingClientRect().toJSON(),
      words: node.querySelector("text").getBoundingClientRect().toJSON(),
    })),
  );
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  expect(await page.locator("#picture text").allTextContents()).toEqual(
    expect.arrayContaining(allStates().map(({ key }) => key)),
  );
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a.box, b.box)))).toEqual([]);
  expect(boxes.filter(({ box, words }) => !within(words, box))).toEqual([]);
});

describe("a trace from real Pi", () => {
  let trace: string;

  beforeAll(async () => {
    const sandbox = createSandbox({ env: { CGC_EXECUTABLE: "no-such-cgc" } });
    try {
      const pi = piRpc(sandbox, sandbox.project("app", { "a.py": "" }));
      await pi.prompt("/cgc doctor --trace");
      const { message } = await pi.waitFor((record) => record.message?.includes?.("Trace written to"));
      trace = readFileSync(/Trace written to (\S+)/.exec(message)[1], "utf8");
    } finally {
      await sandbox.dispose();
    }
  });

  test("can be stepped through", async () => {
    await load("real.json", trace);
    expect([await text("event"), await page.locator("#controls").isVisible()]).toEqual(["start", false]);
    for (const _ of JSON.parse(trace).steps) await page.keyboard.press("ArrowRight");
    expect(await text("chip")).toMatch(/^cgc . unavailable · not found/);
    expect(await lit()).toContain("unavailable");
  });

  test("has its text shown as text", async () => {
    const markup = '<img src="x.png"><b>bold</b>';
    const { steps, ...head } = JSON.parse(trace);
    await load(
      "markup.json",
      JSON.stringify({ ...head, steps: [{ ...steps[0], event: markup, chip: markup, notices: [markup] }] }),
    );
    expect([await text("event"), await text("chip"), await text("notices")]).toEqual([markup, markup, markup]);
    expect(await page.locator("img").count()).toBe(0);
  });

  test("is refused when cut short or from another chart, and the simulation stays", async () => {
    await play("awaitUserServer: connected");
    await load("cut.json", trace.slice(0, 100));
    expect(await text("problem")).toMatch(/^cut\.json was not loaded\. It is not JSON/);
    await load("other.json", JSON.stringify({ ...JSON.parse(trace), chart: "<i>old</i>" }));
    expect(await text("problem")).toContain('from another chart: "<i>old</i>"');
    expect(await text("position")).toBe("step 1 of 1");
  });
});
