// What every store must do while it is in trouble, and afterwards.
import assert from "node:assert/strict";
import { sleep } from "./tools.js";

/** Each request gets its 503 within the 4 seconds that the manual promises. */
export async function assertRefusedInTime(requests) {
  const started = performance.now();
  for (const { status, json } of await Promise.all(requests)) {
    assert.deepEqual([status, json?.code], [503, "store_unavailable"]);
  }
  assert.ok(performance.now() - started < 4000, `${performance.now() - started} ms`);
}

/** Asks for longer than two of the store's own probes take. */
export async function assertReadinessStays(server, status) {
  for (let left = 25; left > 0; left--) {
    assert.equal((await server.get("/readyz")).status, status);
    await sleep(100);
  }
}

/** Readiness returns with no traffic, and the move that was refused then applies once. */
export async function assertRecovers(server, game) {
  await server.untilStatus("/readyz", 200);
  await server.play(game, "U");
  assert.equal((await server.read(game)).json.version, game.version + 1);
  await server.stop();
  assert.doesNotMatch(server.process.err, RegExp(`hunter2|${game.id.slice(-12)}`));
}

/** A read just after a game's expiry, while its last-moment move is held up by `hold`. */
export async function assertExpiryIsOrderly(mover, reader, hold) {
  const game = await mover.create();
  const expiry = Date.parse(game.expires_at);
  await sleep(expiry - Date.now() - 600);
  const release = await hold();
  const moving = mover.act(game, "U");
  await sleep(expiry - Date.now() + 50);
  const reading = reader.read(game);
  await sleep(200);
  await release();
  assert.equal((await moving).status, 200);
  assert.deepEqual((await reading).json, (await moving).json);
}
