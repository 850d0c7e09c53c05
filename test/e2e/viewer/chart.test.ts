// Can the chart be read? Sizes, overlaps, contrast, and a view that follows the run.
import { describe, expect, test } from "@jest/globals";
import { allStates } from "../../../src/trace/chart.ts";
import { BROWSERS, CONNECTED, generated, LAPTOP, PHONE, useViewer } from "./browser.ts";

const LEAVES = allStates()
  .filter(({ states }) => Object.keys(states).length === 0)
  .map(({ key }) => key);

describe.each(BROWSERS)("in %s", (name) => {
  const viewer = useViewer(name);
  const tooSmall = async () => (await viewer.textSizes()).filter(({ size }) => !(size >= 11));
  const boxOf = (state: string) =>
    viewer.page.$eval(`[data-state="${state}"]`, (node) => node.getBoundingClientRect().toJSON());

  test.each([LAPTOP, PHONE])(
    "at $width px the chart is on the first screen, and no text is under 11 px",
    async (size) => {
      await viewer.open(size);
      expect((await viewer.textSizes()).map(({ text }) => text)).toEqual(
        expect.arrayContaining(["waiting", "to checking"]),
      );
      expect(await tooSmall()).toEqual([]);
      for (const part of ["#introduction", "#stories", "#listed", "#picture", '[data-state="waiting"]', "#chip"]) {
        expect([part, await viewer.inView(part)]).toEqual([part, true]);
      }
      expect(await viewer.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(size.width);
    },
  );

  test.each([LAPTOP, PHONE])("at $width px the view follows the run", async (size) => {
    await viewer.open(size);
    for (const [move, state] of [
      [CONNECTED, "checking"],
      ["check: clean", "resting"],
      ["edit cart.py", "listening"],
      ["ask a question", "answering"],
      ["after quiet", "scanning"],
      ["answer: cache damaged", "discarding"],
      ["scan: stale", "syncing"],
      ["sync: clean", "resting"],
      ["after rest", "idle"],
    ]) {
      await viewer.play(move);
      expect([move, await viewer.inView(`.active[data-state="${state}"]`)]).toEqual([move, true]);
      expect([await tooSmall(), await viewer.untidy()]).toEqual([[], []]);
    }
  });

  test("on a laptop every state of every region is in view at once", async () => {
    await viewer.open();
    for (const state of LEAVES) expect([state, await viewer.inView(`[data-state="${state}"]`)]).toEqual([state, true]);
  });

  test("on a phone Fit shows everything, and its button, a tap or a move makes it legible again", async () => {
    await viewer.open(PHONE);
    const waysBack = [
      () => viewer.click("#zoom-all"),
      () => viewer.page.click('[data-state="dormant"]'),
      () => viewer.play(CONNECTED),
    ];
    for (const goBack of waysBack) {
      await viewer.click("#zoom-all");
      for (const state of ["scanning", "dormant"]) expect(await viewer.inView(`[data-state="${state}"]`)).toBe(true);
      expect(await viewer.text("#zoom-all")).toBe("Follow");
      await goBack();
      expect([await viewer.text("#zoom-all"), await tooSmall()]).toEqual(["Fit", []]);
    }
  });

  test("any state shows its transitions in full when clicked, and no label covers another", async () => {
    await viewer.open();
    await viewer.page.click('[data-state="confirming"]');
    expect(await viewer.texts('[data-labels="confirming>rebuilding"] text')).toEqual([
      "confirm done",
      "[rebuildConfirmed]",
      "to rebuilding",
    ]);
    expect(await viewer.text("#transitions")).toContain("One question at a time.");
    for (const state of LEAVES) {
      await viewer.page.$eval(`[data-state="${state}"]`, (node) => node.dispatchEvent(new MouseEvent("click")));
      expect([state, await viewer.untidy()]).toEqual([state, []]);
    }
  });

  test("the chart can be dragged and zoomed, and zoomed in it still follows", async () => {
    await viewer.open();
    const before = await boxOf("deciding");
    const { mouse } = viewer.page;
    await mouse.move(600, 400);
    await mouse.down();
    await mouse.move(640, 430, { steps: 2 });
    await mouse.up();
    const dragged = await boxOf("deciding");
    expect([dragged.x - before.x, dragged.y - before.y].map(Math.round)).toEqual([40, 30]);

    for (let times = 0; times < 3; times++) await viewer.click("#zoom-in");
    expect(await viewer.inView('[data-state="answering"]')).toBe(false);
    await viewer.play("ask a question");
    expect(await viewer.inView('[data-state="answering"]')).toBe(true);
    expect((await boxOf("deciding")).width).toBeGreaterThan(2 * before.width);

    await viewer.click("#zoom-all");
    for (const state of ["waiting", "idle"]) expect(await viewer.inView(`[data-state="${state}"]`)).toBe(true);
  });

  test.each(["light", "dark"])("all text has a contrast of 4.5 or more in the %s", async (scheme) => {
    await viewer.open();
    await viewer.play(CONNECTED, "check: never built");
    const colours = await viewer.page.evaluate((scheme) => {
      document.documentElement.style.colorScheme = scheme;
      const behind = (node) => {
        const colour = getComputedStyle(node).backgroundColor;
        return colour.endsWith(", 0)") ? behind(node.parentElement) : colour;
      };
      const prose = [...document.querySelectorAll("p, li, button, small, span, legend, label, dt, dd")];
      const labels = [...document.querySelectorAll("#picture text")];
      return [
        ...prose.map((node) => [getComputedStyle(node).color, behind(node)]),
        ...labels.map((node) =>
          [node, node.parentElement.querySelector("rect")].map((each) => getComputedStyle(each).fill),
        ),
      ];
    }, scheme);
    const luminance = (colour: string) => {
      const [red, green, blue] = colour.match(/\d+/g).map((value) => ((Number(value) / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const contrast = (pair: string[]) => Math.max(...pair.map(luminance)) / Math.min(...pair.map(luminance));
    expect(colours.length).toBeGreaterThan(100);
    expect(colours.filter((pair) => !(contrast(pair) >= 4.5))).toEqual([]);
    expect(luminance(colours[0][1]) > 0.5).toBe(scheme === "light");
  });

  test("the README's picture has every state, its own font, and no text under 11 px at 830 px wide", async () => {
    await viewer.page.goto(generated("lifecycle.svg"));
    const fonts = await viewer.page.evaluate(async () => {
      document.documentElement.style.cssText = "max-width: 830px; height: auto";
      const used = getComputedStyle(document.querySelector("text")).fontFamily.split(",")[0];
      return (await document.fonts.load(`1em ${used}`)).map(({ status }) => status);
    });
    expect(fonts).toEqual(["loaded"]);
    expect(await viewer.texts("text")).toEqual(expect.arrayContaining(LEAVES));
    expect([await tooSmall(), await viewer.untidy()]).toEqual([[], []]);
  });
});
