// Stops Pi or its bridge at seeded points, and sums up what it found.
import { killingGround, killPoints } from "../../test/support/kills.ts";
import { BACKENDS } from "../../test/support/sandbox.ts";
import { spread } from "../bench/measure.ts";

export async function soakStops(count: number, seed: number, only?: string): Promise<void> {
  const points = await killPoints(seed, count);
  const summary = [
    "| Backend | Points | Failed | The next start found | Pi's end after quit or a signal |",
    "|---|---|---|---|---|",
  ];

  for (const [turn, backend] of BACKENDS.entries()) {
    if (only && backend !== only) continue;
    const share = points.filter((_, at) => at % BACKENDS.length === turn);
    const [states, endings]: [string[], number[]] = [[], []];
    let ground = await killingGround(backend);
    for (const point of share) {
      const name = `${backend}: ${point.stop} at ${point.percent}% of ${point.phase}`;
      try {
        const { found, endedAfter } = await ground.survive(point);
        states.push(found);
        if (endedAfter !== undefined) endings.push(endedAfter);
        console.error(`${name}: ${found}`);
      } catch (error) {
        console.error(`${name} FAILED`, error);
        process.exitCode = 1;
        await ground.dispose();
        ground = await killingGround(backend);
      }
    }
    await ground.dispose();
    const found = [...Map.groupBy(states, (state) => state)].map(([state, { length }]) => `${length} ${state}`).sort();
    summary.push(
      `| ${[backend, share.length, share.length - states.length, found.join(", "), spread(endings)].join(" | ")} |`,
    );
  }
  console.log(summary.join("\n"));
}
