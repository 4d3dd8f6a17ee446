// What databases and their administrators do to a running server.
// Needs: pg_ctl
// Slow.
import assert from "node:assert/strict";
import test from "node:test";
import * as faults from "../support/faults.js";
import { Cluster } from "../support/postgres.js";
import { startServer } from "../support/server.js";
import { sleep, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const { url } = cluster;
const OURS = "FROM pg_stat_activity WHERE application_name = 'bridge-game'";
const backends = (of = cluster) => Number(of.sql(`SELECT count(*) ${OURS}`));

/** Gives new sessions a default, for the length of a test. */
function setDefault(t, setting) {
  cluster.sql(`ALTER ROLE game SET ${setting}`);
  t.after(() => cluster.sql("ALTER ROLE game RESET ALL"));
}

/** Keeps on asking for some seconds, and returns the most backends that the server held. */
async function mostBackends(of, seconds, request) {
  let most = 0;
  const refusals = [];
  for (let left = 4 * seconds; left > 0; left--) {
    refusals.push(...times(4, request));
    await sleep(250);
    most = Math.max(most, backends(of));
  }
  for (const { status } of await Promise.all(refusals)) assert.equal(status, 503);
  return most;
}

test("it reconnects after a restart", async () => {
  const server = await startServer(url);
  const game = await server.create();
  cluster.stop("immediate");
  await server.untilStatus("/readyz", 503);
  await faults.assertRefused(times(40, () => server.act(game, "U")));
  cluster.start();
  await faults.assertRecovers(server, game);
});

test("a frozen database blocks no HTTP thread, and no stop", async (t) => {
  const [server, stopping] = await Promise.all(times(2, () => startServer(url, ["--threads", 1])));
  const game = await server.create();
  t.after(() => cluster.thaw()); // after a failure too, for the tests that follow
  await cluster.freeze();
  const refused = faults.assertRefused(times(40, () => server.act(game, "U")));
  const inFlight = stopping.act(game, "U");
  await sleep(100);
  assert.equal((await Promise.race([refused, server.get("/healthz")])).status, 200);
  await Promise.all([refused, stopping.stop()]);
  assert.equal((await inFlight).status, 503);
  await faults.assertRefused([server.act(game, "U"), server.read(game)]);
  assert.equal((await server.get("/readyz")).status, 503);
  cluster.thaw();
  await faults.assertRecovers(server, game);
});

test("it leaves a server that has become read-only", async () => {
  const server = await startServer(url);
  const game = await server.create();
  cluster.configure("default_transaction_read_only = on");
  await server.untilStatus("/readyz", 503);
  await faults.assertRefused([server.act(game, "U")]);
  cluster.configure("default_transaction_read_only = off");
  await faults.assertRecovers(server, game);
});

test("it is not ready while writes are refused, though sweeps succeed", async () => {
  const server = await startServer(url);
  const game = await server.create();
  cluster.addExpiredGames(1, "extract(epoch FROM now()) + 2");
  cluster.sql("ALTER TABLE bridge_games ADD CONSTRAINT stuck CHECK (version = 0) NOT VALID");
  await faults.assertRefused([server.act(game, "U")]);
  await faults.assertProbesFail(server).finally(() => {
    cluster.sql("ALTER TABLE bridge_games DROP CONSTRAINT stuck");
  });
  await faults.assertRecovers(server, game);
  assert.match(server.process.err, /violates check constraint/);
});

test("a crash loses nothing, though the role does not wait for its commits", async (t) => {
  setDefault(t, "synchronous_commit = off");
  cluster.configure("wal_writer_delay = 10000");
  const server = await startServer(url);
  const games = [];
  while (games.length < 50) games.push(await server.create());
  cluster.stop("immediate");
  cluster.start();
  for (const game of games) assert.deepEqual((await server.read(game)).json, game);
  await server.stop();
});

test("a stricter synchronous_commit is not weakened", async (t) => {
  setDefault(t, "synchronous_commit = remote_apply");
  const server = await startServer(url);
  cluster.sql(`ALTER TABLE bridge_games ADD CONSTRAINT strict
    CHECK (current_setting('synchronous_commit') = 'remote_apply') NOT VALID`);
  t.after(() => cluster.sql("ALTER TABLE bridge_games DROP CONSTRAINT strict"));
  await faults.assertRecovers(server, await server.create());
});

test("a row that is locked, deleted or impossible harms no other game", async (t) => {
  const server = await startServer(url);
  const [locked, deleted, impossible] = await Promise.all(times(3, () => server.create()));
  cluster.sql(`DELETE FROM bridge_games WHERE id = '${deleted.id}';
    UPDATE bridge_games SET stepped = 256 WHERE id = '${impossible.id}'`);
  const release = await cluster.hold(
    t,
    `SELECT FROM bridge_games WHERE id = '${locked.id}' FOR UPDATE`,
  );
  const othersPlay = async () => server.play(await server.create("U".repeat(20)), "U".repeat(20));
  const [most] = await Promise.all([
    mostBackends(cluster, 1, () => server.act(locked, "U")),
    faults.assertRefused([server.act(impossible, "U"), server.read(impossible)]),
    ...times(8, othersPlay),
  ]);
  assert.ok(most <= 16, `${most} backends`);
  assert.equal((await server.get("/readyz")).status, 200);
  assert.equal((await server.act(deleted, "U")).status, 404);
  assert.deepEqual((await server.read(locked)).json, locked);
  assert.equal(await server.metric("bridge_store_failures_total"), 0);
  await release();
  await faults.assertRecovers(server, locked);
  assert.equal(server.process.err.match(/is impossible/g).length, 1);
});

test("a locked table does not use up the database's connections", async (t) => {
  const server = await startServer(url);
  const game = await server.create();
  const release = await cluster.hold(t, "LOCK TABLE bridge_games");
  const request = (n) => (n % 2 ? server.read(game) : server.act(game, "U"));
  const most = await mostBackends(cluster, 8, request);
  assert.ok(most <= 8, `${most} backends`); // half the limit, so that growth shows in this time
  await release();
  await faults.assertRecovers(server, game);
});

test("without its standby it acknowledges nothing, and uses up no connections", async () => {
  const [primary, standby] = await Cluster.createPair();
  const server = await startServer(primary.url);
  const game = await server.create();
  const other = await server.create();
  standby.stop("immediate");
  const most = await mostBackends(primary, 14, () => server.send("POST", "/games", { size: 3 }));
  assert.ok(most <= 6, `${most} backends`);
  assert.deepEqual((await server.read(game)).json, game);
  assert.equal((await server.get("/readyz")).status, 503);

  // An administrator who cancels the wait makes the commit visible, but it is still unreplicated.
  const cancel = `SELECT pg_cancel_backend(pid) ${OURS} AND wait_event = 'SyncRep'`;
  const cancelling = setInterval(() => primary.sql(cancel), 200);
  try {
    await until(async () => {
      assert.equal((await server.act(other, "U")).status, 503);
      return (await server.read(other)).json.version === 1;
    });
    assert.equal((await server.act(other, "U")).status, 503);
  } finally {
    clearInterval(cancelling);
  }
  standby.start();
  await faults.assertRecovers(server, game);
});

test("idle connections that the database closes give no 503", async (t) => {
  // A busy machine must not use this time up between a new connection and its first statement.
  const idleLimit = 500;
  setDefault(t, `idle_session_timeout = ${idleLimit}`);
  const server = await startServer(url);
  let game = await server.create("U".repeat(20));
  // The moves come a little before the limit at first, then at it, and then a little after it.
  for (let pause = idleLimit - 10; !game.success; pause++) {
    await sleep(pause);
    game = await server.play(game, "U");
    assert.deepEqual((await server.read(game)).json, game);
  }
  assert.equal(await server.metric("bridge_store_failures_total"), 0);
  await server.stop();
});

test("a terminated backend gives no 503", async () => {
  const server = await startServer(url);
  let game = await server.create("U".repeat(10));
  while (!game.success) {
    cluster.sql(`SELECT pg_terminate_backend(pid) ${OURS}`);
    game = await server.play(game, "U");
    assert.deepEqual((await server.read(game)).json, game);
  }
  await server.stop();
});

for (const isolation of ["read committed", "repeatable read", "serializable"]) {
  test(`three servers' batches race on shared games under ${isolation}`, async (t) => {
    setDefault(t, `default_transaction_isolation = '${isolation}'`);
    const servers = await Promise.all(times(3, () => startServer(url)));
    for (let left = 3; left > 0; left--) {
      const games = await Promise.all(times(30, () => servers[0].create("U".repeat(18))));
      // With no version, each move must apply exactly once. The servers take the games in different
      // orders, as a deadlock needs.
      const movesOf = async (server, n) => {
        const ordered = n % 2 ? games : [...games].reverse();
        const seen = [];
        for (let left = 6; left > 0; left--) {
          seen.push(...(await Promise.all(ordered.map(({ id }) => server.act({ id }, "U")))));
        }
        return seen;
      };
      const replies = (await Promise.all(servers.map(movesOf))).flat();
      assert.deepEqual([...new Set(replies.map(({ status }) => status))], [200]);
      assert.equal(new Set(replies.map(({ json }) => json.id + json.version)).size, 30 * 18);
      for (const game of games) assert.ok((await servers[1].read(game)).json.success);
    }
    await Promise.all(servers.map((server) => server.stop()));
    assert.equal(cluster.sql("SELECT sum(deadlocks) FROM pg_stat_database"), "0");
  });
}
