// Each way to stop Pi or the bridge, at a seeded point, shared out among the backends. `npm run soak` takes 200.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { killingGround, killPoints } from "../../support/kills.ts";
import { BACKENDS } from "../../support/sandbox.ts";

const points = await killPoints(1, 10);

describe.each(BACKENDS)("on %s", (backend) => {
  let ground: Awaited<ReturnType<typeof killingGround>>;
  beforeAll(async () => {
    ground = await killingGround(backend);
  });
  afterAll(() => ground.dispose());

  const share = points.filter((_, at) => BACKENDS[at % BACKENDS.length] === backend);
  // Late enough for deletes to be in the log that the next process replays.
  if (backend === "kuzudb") share.push({ stop: "SIGKILL of the bridge", phase: "sync", percent: 75 });
  test.each(share)("$stop at $percent% of $phase leaves nothing, and the graph converges", async (point) => {
    await expect(ground.survive(point)).resolves.toHaveProperty("found");
  });
});
