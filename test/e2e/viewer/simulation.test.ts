// Playing the machine: moves, settings, stories, and what is said about each step.
import { describe, expect, test } from "@jest/globals";
import { STORIES } from "../../../viewer/stories.ts";
import { until } from "../../support/until.ts";
import { BROWSERS, CONNECTED, generated, PHONE, SMALL_PHONE, useViewer } from "./browser.ts";

const TO_THE_QUESTION = [CONNECTED, "check: corrupt", "/cgc rebuild", "check: corrupt"];

describe.each(BROWSERS)("in %s", (name) => {
  const viewer = useViewer(name);
  const { text, play, click } = viewer;
  const autoCreate = () => viewer.page.$eval("[name=autoCreate]", (input) => input.checked);

  test("clicks run the machine, and show the states, the arrows taken and the chip", async () => {
    await viewer.open();
    await play(CONNECTED, "check: stale", "progress");
    expect(await text("#chip")).toMatch(/^cgc . syncing 1\/3/);
    await click("#back");
    expect(await viewer.active()).toEqual(["drift", "syncing", "dormant"]);
    const taken = await viewer.page.$$eval(".arrow.taken", (nodes) => nodes.map((node) => node.dataset.arrow));
    expect(taken.sort()).toEqual(["checking>deciding", "deciding>syncing"]);
    await click("#all-guards summary");
    expect(await text("#guards")).toContain("(syncOnStart ✓ or autoSync ✗)");
  });

  test("the guard that decided is in view with its meaning, also for an ignored event", async () => {
    await viewer.open();
    await play(CONNECTED, "check: never built");
    expect(await text("#reason")).toMatch(/^autoCreate ✗ That setting is off.*did not go to indexing/s);
    expect([await viewer.inView("#reason"), (await text("body")).match(/✗/g).length]).toEqual([true, 1]);
    await play("edit cart.py");
    expect(await text("#reason")).toMatch(/^tracksFiles ✗ There is no usable graph.*the event was ignored/s);
  });

  test("stepping back and flipping a setting takes another branch", async () => {
    await viewer.open();
    await play(CONNECTED, "check: never built");
    expect(await text("#notices")).toContain("autoCreate");
    await click("#back");
    await click("[name=autoCreate]");
    await play("check: never built");
    expect([await text("#chip"), await text("#position")]).toEqual(["cgc ◐ indexing", "step 3 of 3"]);
    await click('#steps button[value="1"]');
    expect(await autoCreate()).toBe(false);
  });

  test("the rebuild question is asked in Pi's words, and chip and notice count the same files", async () => {
    await viewer.open();
    await play(...TO_THE_QUESTION);
    expect(await text("#question")).toMatch(/^Rebuild the cgc graph of \/code\/shop\?.*\/db\/kuzudb.*No\s*Yes$/s);
    expect([await viewer.inView("#question"), await viewer.inView("#reason")]).toEqual([true, true]);
    await click('#question button[value="confirm: yes"]');
    await play("rebuild: clean");
    for (const part of ["#chip", "#notices"]) expect(await text(part)).toContain("rebuilt 12 files");
    expect(await text("#question")).toBe("");
  });

  test.each([PHONE, SMALL_PHONE])("at $width px, what the user sees is in view after each move", async (size) => {
    await viewer.open(size);
    await play(CONNECTED);
    for (const [move, ...parts] of [
      ["check: never built", "#panel", "#notices"],
      ["/cgc rebuild"],
      ["check: corrupt", "#question"],
      ["confirm: no", "#notices"],
      ["remove a project"],
      ["check: clean", "#question"],
      ["confirmRemoval: yes", "#caption"],
    ]) {
      await play(move);
      for (const part of ["#chip", ...parts])
        expect([move, part, await viewer.inView(part)]).toEqual([move, part, true]);
    }
  });

  test("a double click plays one move", async () => {
    // On a busy machine the browser can take the two for single clicks.
    await until(async () => {
      await viewer.newTab();
      await viewer.open();
      await viewer.page.evaluate(() =>
        addEventListener("click", ({ detail }) => Object.assign(window, { detail }), { capture: true }),
      );
      await play(...TO_THE_QUESTION);
      await click('#stimuli button[value="confirm: yes"]', { count: 2 });
      return viewer.page.evaluate(() => window.detail === 2);
    });
    expect([await text("#position"), await viewer.active()]).toEqual([
      "step 5 of 5",
      ["corrupt", "rebuilding", "dormant"],
    ]);
  });

  test("a typed number is one step, and the next click counts", async () => {
    await viewer.open();
    await click("[name=maxSyncsPerSession]", { count: 3 });
    await viewer.page.keyboard.type("12");
    await click(`#stimuli button[value="${CONNECTED}"]`, { delay: 50 });
    expect((await viewer.texts("#steps li")).map((step) => step.split(" → ")[0])).toEqual([
      "start",
      "set maxSyncsPerSession to 12",
      CONNECTED,
    ]);
  });

  test("a reload and the browser's Back keep the run, and the settings agree with it", async () => {
    await viewer.open();
    await play(CONNECTED);
    await click("[name=autoCreate]");
    await viewer.page.reload();
    await viewer.shows("#position", "step 2 of 2");
    expect(await autoCreate()).toBe(true);

    await viewer.page.goto(generated("lifecycle.svg"));
    await viewer.page.evaluate(() => void setTimeout(() => history.back()));
    await until(() =>
      text("#position").then(
        (shown) => shown === "step 2 of 2",
        () => false,
      ),
    );
    expect(await autoCreate()).toBe(true);
    await viewer.page.$eval('#stimuli button[value="check: never built"]', (button) => button.click());
    await viewer.shows("#chip", "indexing");
  });

  test("a new simulation starts afresh, and the old one is kept", async () => {
    await viewer.open();
    await play("shutdown");
    expect([await viewer.active(), await viewer.texts("#stimuli button")]).toEqual([["stopped"], []]);
    await click("#restart");
    expect(await text("#active")).toBe("unavailable + waiting + dormant");
    await viewer.page.select("#runs", "Simulation");
    expect(await viewer.active()).toEqual(["stopped"]);
  });

  test("one click plays a story to its end, from caption to caption", async () => {
    await viewer.open();
    const letTimePass = await viewer.holdTimers();
    await click("#stories button::-p-text(An edit that breaks a caller)");
    await viewer.shows("#caption", "The agent changes");
    const panels = [];
    while (await letTimePass()) panels.push(...(await viewer.texts("#advice")));
    expect(panels.slice(2)).toEqual([...Array(3).fill("Edits have broken 2 uses. /cgc changes lists them."), ""]);
    expect(await text("#caption")).toMatch(/^Nothing is broken now/);
    expect([await viewer.inView("#pause"), await viewer.inView("#panel")]).toEqual([false, false]);
  });

  test("a story can be paused and resumed, and waits while the legend is open", async () => {
    await viewer.open();
    const letTimePass = await viewer.holdTimers();
    async function expectNext(position: number, button: string): Promise<void> {
      await letTimePass();
      expect([await text("#position"), await text("#pause")]).toEqual([`step ${position} of 10`, button]);
    }
    await click("#stories button::-p-text(A lock)");
    await expectNext(3, "Pause");
    await click("#pause");
    await expectNext(3, "Resume");
    await click("#pause");
    await expectNext(4, "Pause");
    await click('#tools [popovertarget="legend"]');
    await expectNext(4, "Resume");
    await viewer.page.keyboard.press("Escape");
    await expectNext(5, "Pause");
    await click("#back");
    await click('#tools [popovertarget="legend"]');
    await viewer.page.keyboard.press("Escape");
    await expectNext(4, "Resume");
  });

  test("the legend explains the chart's words", async () => {
    await viewer.open();
    expect(await viewer.texts("#listed button")).toEqual(expect.arrayContaining(["clean = ready", "drift = stale"]));
    await click('#tools [popovertarget="legend"]');
    expect(await viewer.inView("#legend")).toBe(true);
    expect(await text("#legend")).toMatch(/LOOK\s+Anything may have changed/);
  });

  test("the keyboard alone gets to ready, and back", async () => {
    await viewer.open();
    const { keyboard } = viewer.page;
    // Only the stories come before the first choice.
    for (let tabs = 0; tabs <= STORIES.length; tabs++) await keyboard.press("Tab");
    expect(await viewer.focused()).toBe("connected");
    // The focus moves on to the first outcome of the next actor.
    await keyboard.press("Enter");
    await keyboard.press("Enter");
    expect(await text("#chip")).toBe("cgc ● ready");
    await keyboard.press("ArrowLeft");
    expect(await text("#chip")).toBe("cgc ◐ checking");
    await keyboard.press("ArrowRight");
    expect(await text("#chip")).toBe("cgc ● ready");
  });

  test.each([
    ["/cgc rebuild", "rebuild declined"],
    ["remove a project", "nothing was removed"],
  ])("the question after %s puts the focus on No", async (command, notice) => {
    await viewer.open();
    await play(CONNECTED, command);
    await viewer.page.focus('#stimuli button[value="check: clean"]');
    await viewer.page.keyboard.press("Enter");
    expect(await viewer.focused()).toBe("No");
    await viewer.page.keyboard.press("Enter");
    expect([await text("#notices"), await viewer.focused()]).toEqual([expect.stringContaining(notice), "after rest"]);
  });
});
