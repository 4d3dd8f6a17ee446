// What every store must do while it is in trouble, and afterwards.
import assert from "node:assert/strict";
import { until } from "./tools.js";

/** Each request gets a 503 while the trouble lasts. tests/unit/faults_test.c holds the deadline. */
export async function assertRefused(requests) {
  for (const { status, json } of await Promise.all(requests)) {
    assert.deepEqual([status, json?.code], [503, "store_unavailable"]);
  }
}

/** Waits for two more of the store's own probes to fail, and checks that it is still not ready. */
export async function assertProbesFail(server) {
  const failures = () => server.metric("bridge_store_failures_total");
  const before = await failures();
  await until(async () => (await failures()) >= before + 2, "two probes to fail");
  assert.equal((await server.get("/readyz")).status, 503);
}

/** Readiness returns with no traffic, and the move that was refused then applies once. */
export async function assertRecovers(server, game) {
  await server.untilStatus("/readyz", 200);
  await server.play(game, "U");
  assert.equal((await server.read(game)).json.version, game.version + 1);
  await server.stop();
  assert.doesNotMatch(server.process.err, RegExp(`hunter2|${game.id.slice(-12)}`));
}
