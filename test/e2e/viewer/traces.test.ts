// Loading traces: one from real Pi, one from each release, a long one and bad ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { TINY } from "../../support/edits.ts";
import { piRpc } from "../../support/pi.ts";
import { createSandbox, repository } from "../../support/sandbox.ts";
import { BROWSERS, CONNECTED, LAPTOP, PHONE, useViewer } from "./browser.ts";

const released = JSON.parse(readFileSync(join(repository, "test/release/trace.json"), "utf8"));
let trace: typeof released;
/** A session in which a removal is declined and then accepted. Pi's words have `<path>` for the project's. */
let removal: { trace: typeof released; dialog: string; notices: string[] };

async function traceOf(pi: ReturnType<typeof piRpc>) {
  await pi.prompt("/cgc doctor --trace");
  const { message } = await pi.waitFor((record) => record.message?.includes?.("Trace written to"));
  return JSON.parse(readFileSync(/Trace written to (\S+)/.exec(message)[1], "utf8"));
}

beforeAll(async () => {
  const sandbox = createSandbox({ env: { CGC_EXECUTABLE: "no-such-cgc" } });
  try {
    trace = await traceOf(piRpc(sandbox, sandbox.project("app", { "a.py": "" })));
  } finally {
    await sandbox.dispose();
  }
});

beforeAll(async () => {
  const sandbox = createSandbox({ backend: "kuzudb" });
  try {
    const [root, old] = ["app", "old"].map((name) => sandbox.project(name, TINY));
    await sandbox.piCgc(["index"], old);
    const pi = piRpc(sandbox, root);
    const notices = [];
    let dialog: string;
    for (const confirmed of [false, true]) {
      const from = pi.records().length;
      await pi.prompt(`/cgc remove ${old}`);
      const { id, title, message } = await pi.waitFor(({ method }) => method === "confirm", from);
      dialog = (title + message).replace(old, "<path>");
      const answered = pi.records().length;
      pi.send({ type: "extension_ui_response", id, confirmed });
      notices.push((await pi.waitFor(({ method }) => method === "notify", answered)).message.replace(old, "<path>"));
    }
    removal = { trace: await traceOf(pi), dialog, notices };
  } finally {
    await sandbox.dispose();
  }
});

describe.each(BROWSERS)("in %s", (name) => {
  const viewer = useViewer(name);
  const { text, load, click } = viewer;

  test("a trace from real Pi can be stepped through, outlasts a reload, and leads back to the run that was left", async () => {
    await viewer.open();
    await viewer.play(CONNECTED);
    await click("#restart");
    await viewer.page.select("#runs", "Simulation");
    await load("real.json", trace);
    expect([await text("#event"), await viewer.inView("#controls")]).toEqual(["start", false]);
    for (const _ of trace.steps) await viewer.page.keyboard.press("ArrowRight");
    await viewer.page.reload();
    await viewer.shows("#chip", "unavailable · not found");
    expect(await viewer.active()).toContain("unavailable");
    await click("#leave-trace");
    expect([await text("#position"), await text("#active")]).toEqual([
      "step 1 of 1",
      "unavailable + checking + dormant",
    ]);
  });

  test("a trace from real Pi shows the engine at work", async () => {
    await viewer.open(PHONE);
    await load("real.json", trace);
    await click(`#steps button[value="${trace.steps.findIndex(({ event }) => event === "ASK")}"]`);
    expect(await text("#reason")).toMatch(/^questionWaiting ✓.*So it went to answering/s);
    expect(await viewer.inView('.active[data-state="answering"]')).toBe(true);
  });

  test("a real trace of a removal has the question and the notices that Pi gave, and no others", async () => {
    await viewer.open();
    await load("removal.json", removal.trace);
    const [dialogs, notices] = [new Set(), []];
    for (const _ of removal.trace.steps) {
      dialogs.add((await viewer.texts("#question")).join());
      notices.push(...(await viewer.texts("#notices li")));
      await viewer.page.keyboard.press("ArrowRight");
    }
    expect(removal.notices).toEqual(["cgc: nothing was removed.", "cgc removed the graph and cache of <path>."]);
    expect([[...dialogs], notices]).toEqual([["", removal.dialog], removal.notices]);
  });

  test("the first release's trace opens, as does one whose names this chart lacks", async () => {
    await viewer.open();
    await load("released.json", released);
    expect(await viewer.texts("#steps li")).toHaveLength(14);
    await click('#steps button[value="10"]');
    expect([await text("#event"), await text("#chip")]).toEqual(["sync done", "cgc ● ready · synced 1 file"]);

    const step = {
      ...released.steps[1],
      active: ["flying"],
      taken: [{ transition: "x: UP", guards: { wings: true } }],
    };
    await load("other.json", { ...released, chart: "other", steps: [step] });
    expect([await text("#active"), await text("#taken")]).toEqual(["flying", "x: UP wings ✓"]);
    expect(await viewer.inView("#other-chart")).toBe(true);
  });

  test("the trace of release 3ec067d opens", async () => {
    await viewer.open();
    await load("released.json", JSON.parse(readFileSync(join(repository, "test/release/3ec067d/trace.json"), "utf8")));
    expect(await viewer.texts("#steps li")).toHaveLength(12);
    await click('#steps button[value="8"]');
    expect([await text("#event"), await text("#chip")]).toEqual(["sync done", "cgc ● ready · synced 1 file"]);
    expect([await viewer.active(), await viewer.inView("#other-chart")]).toEqual([["clean", "resting"], true]);
  });

  test.each([LAPTOP, PHONE])(
    "at $width px, the current one of 500 steps and its details stay in view",
    async (size) => {
      await viewer.open(size);
      const judged = trace.steps.findLast(({ event }) => event === "check failed");
      await load("long.json", { ...trace, steps: Array(500).fill({ ...judged, notices: [] }) });
      const expectInView = async () => {
        for (const part of ["#steps [aria-current]", "#chip", "#reason", "#event", '.active[data-state="resting"]']) {
          expect([part, await viewer.inView(part)]).toEqual([part, true]);
        }
      };
      await click('#steps button[value="480"]');
      await expectInView();
      for (let times = 0; times < 12; times++) await viewer.page.keyboard.press("ArrowRight");
      expect(await text("#position")).toBe("step 492 of 499");
      await expectInView();
    },
  );

  test("a trace's text is shown as text", async () => {
    await viewer.open();
    const markup = '<img src="x.png"><b>bold</b>';
    await load("markup.json", {
      ...trace,
      steps: [{ ...trace.steps[0], event: markup, chip: markup, notices: [markup] }],
    });
    expect([await text("#event"), await text("#chip"), await text("#notices")]).toEqual([markup, markup, markup]);
    expect(await viewer.texts("img")).toEqual([]);
  });

  test("a bad file is refused in view and with its cause, and the simulation stays", async () => {
    await viewer.open(PHONE);
    await viewer.play(CONNECTED);
    await viewer.page.$eval("#load", (button) => button.scrollIntoView());
    await load("cut.json", JSON.stringify(trace).slice(0, 100));
    expect(await text("#problem")).toMatch(/^cut\.json was not loaded\. It is not JSON/);
    expect(await viewer.inView("#problem")).toBe(true);
    await load("bare.json", { ...trace, version: undefined });
    expect(await text("#problem")).toContain("It does not say which format version it has.");
    expect(await text("#position")).toBe("step 1 of 1");
  });
});
