// Plays seeded troubles on one project while another is queried, and sums up the answers that both got.
import { crowd, LONGEST_CALL_MS, troubles } from "../../test/support/crowd.ts";
import { BACKENDS } from "../../test/support/sandbox.ts";
import { spread } from "../bench/measure.ts";

export async function soakNeighbours(count: number, seed: number, only?: string): Promise<void> {
  const backends = BACKENDS.filter((backend) => (only ? backend === only : backend !== "ladybugdb"));
  console.log(
    "| Backend | Rounds | Failed | Answers: right, labelled, refused | Time of a call |\n|---|---|---|---|---|",
  );
  for (const backend of backends) {
    const rounds = await troubles(seed, Math.ceil(count / backends.length));
    const ground = await crowd(backend);
    let failed = 0;
    try {
      for (const [at, trouble] of rounds.entries()) {
        console.error(`${backend} ${at + 1}: ${trouble}`);
        await ground.survive(trouble).catch((error) => console.error(`FAILED (${++failed})`, error));
      }
      const { right, labelled, refused, waits } = await ground.finish();
      failed += waits.filter((wait) => wait > LONGEST_CALL_MS).length;
      const row = [backend, rounds.length, failed, [right, labelled, refused].join(", "), spread(waits)];
      console.log(`| ${row.join(" | ")} |`);
    } finally {
      if (failed > 0) process.exitCode = 1;
      await ground.dispose();
    }
  }
}
