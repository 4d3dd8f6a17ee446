// The sweep, --max-games and reconnecting, on a real PostgreSQL.
// Needs: pg_ctl pgbouncer
// Slow.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { assertRefused } from "../support/faults.js";
import { fixtureDatabase, fixtureGames } from "../support/fixtures.js";
import { Cluster, startPgbouncer, urlOf } from "../support/postgres.js";
import { startRelay } from "../support/relay.js";
import { launchServer, startServer, whenReady } from "../support/server.js";
import { sleep, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const countGames = (url) => Number(cluster.sql("SELECT count(*) FROM bridge_games", url));
const create = (server) => server.send("POST", "/games", { size: 3 });

const addGames = (url, count, expiry) =>
  cluster.sql(
    `INSERT INTO bridge_games SELECT gen_random_uuid(), 'playing', 0, 1, 0, ${expiry},
      repeat('0', 32), 'UUU', false FROM generate_series(1, ${count})`,
    url,
  );

test("an expired row is swept, whatever is spoiled in it", async () => {
  const url = cluster.createDatabase();
  const server = await startServer(url);
  for (const spoiled of [
    "expires_at = -1",
    "expires_at = -9223372036854775808",
    "expires_at = 1, version = -1",
    "expires_at = 1, attempts = -1",
    "expires_at = 1, stepped = -2147483648",
    `expires_at = 1, status = '"\\', salt = 'x', bridge = '{', falls = ','`,
  ]) {
    const { id } = await server.create();
    cluster.sql(`UPDATE bridge_games SET ${spoiled} WHERE id = '${id}'`, url);
  }
  await until(() => countGames(url) === 0);
  assert.equal(await server.metric("bridge_store_failures_total"), 0);
  await server.stop();
});

test("deletes that wait on locked rows make no room", async (t) => {
  const url = cluster.createDatabase();
  const server = await startServer(url, ["--max-games", 3]);
  const games = await Promise.all(times(3, () => server.create()));
  await cluster.hold(t, "SELECT FROM bridge_games FOR UPDATE", url);
  let deleting = true;
  const deletes = assertRefused(games.map(({ id }) => server.send("DELETE", `/games/${id}`)));
  const creating = async () => {
    while (deleting) assert.equal((await create(server)).json.code, "server_full");
  };
  const stopCreating = () => {
    deleting = false;
  };
  await Promise.all([deletes.finally(stopCreating), ...times(4, creating)]);
  assert.equal(countGames(url), 3);
  await server.stop();
});

test("with stale statistics the sweep stays on its index", async () => {
  const url = cluster.createDatabase();
  await (await startServer(url)).stop();
  cluster.sql("ALTER TABLE bridge_games SET (autovacuum_enabled = off)", url);
  addGames(url, 20000, "1000 + generate_series");
  cluster.sql("ANALYZE bridge_games; UPDATE bridge_games SET expires_at = 4e9", url);
  cluster.sql("VACUUM bridge_games", url);
  const scans = (kind) =>
    Number(cluster.sql(`SELECT ${kind} FROM pg_stat_user_tables WHERE relname ~ 'games'`, url));
  const before = scans("seq_scan");
  const server = await startServer(url);
  await sleep(4000);
  await server.stop();
  // A backend publishes its counts as it ends.
  const backends = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()";
  await until(() => cluster.sql(backends, url) === "1");
  assert.ok(scans("seq_scan") - before <= 2, "only the count may read every row");
  assert.ok(scans("idx_scan") >= 2);
});

test("after a reconnect, a read-only database still serves reads", async (t) => {
  const url = cluster.createDatabase();
  const server = await startServer(url);
  const game = await server.create();
  t.after(() => cluster.configure("default_transaction_read_only = off"));
  cluster.configure("default_transaction_read_only = on");
  cluster.stop("fast");
  cluster.start();
  assert.deepEqual((await server.read(game)).json, game);
  await assertRefused([server.act(game, "U")]);
  await server.stop();
});

test("behind PgBouncer, a standby is used once it is promoted", async () => {
  const primary = await Cluster.create();
  const first = await startServer(primary.url);
  const game = await first.create();
  await first.stop();
  const standby = await Cluster.create(primary);
  const server = await startServer(await startPgbouncer(standby));
  await assertRefused([server.act(game, "U")]);
  standby.promote();
  await server.untilStatus("/readyz", 200);
  await server.play(game, "U");
  await server.stop();
});

test("when open connections go silent, it reconnects and fails nobody", async () => {
  const relay = await startRelay(cluster.port);
  const server = await startServer(urlOf(relay.port));
  const other = await startServer(cluster.url);
  const game = await server.create();
  const watching = server.get(`${await server.watchPath(game)}?after=0`);
  await until(() => server.metric("bridge_watchers_waiting"));
  await server.read(game); // So the watcher's own first read is over.
  relay.silence();
  const moved = await other.play(game, "U");
  assert.equal((await watching).json.version, 1);
  relay.silence();
  assert.deepEqual((await server.read(game)).json, moved);
  await server.play(moved, "U");
  await Promise.all([server.stop(), other.stop()]);
  assert.doesNotMatch(server.process.err, /ERROR/);
});

test("a create that meets a silent connection is made once, on a new one", async () => {
  const relay = await startRelay(cluster.port);
  const server = await startServer(urlOf(relay.port));
  await server.create();
  const gamesBefore = countGames(cluster.url);
  relay.silence();
  const game = await server.create();
  assert.deepEqual((await server.read(game)).json, game);
  assert.equal(countGames(cluster.url), gamesBefore + 1);
  await server.stop();
});

test("a create whose first reply is lost succeeds, and the store is soon ready", async () => {
  const relay = await startRelay(cluster.port, { msToConnect: 150 });
  const server = await startServer(urlOf(relay.port));
  await server.create();
  relay.loseReplies();
  await server.play(await server.create(), "U");
  await server.untilStatus("/readyz", 200);
  await server.stop();
});

test("a create whose commit takes over a second is stored once, and fails nothing", async () => {
  const url = cluster.createDatabase();
  const server = await startServer(url);
  cluster.sql(
    `CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
       AS 'BEGIN PERFORM pg_sleep(1.2); RETURN NULL; END';
     CREATE CONSTRAINT TRIGGER slow_commit AFTER INSERT ON bridge_games
       INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION dawdle()`,
    url,
  );
  for (let created = 1; created <= 3; created++) {
    await server.create();
    assert.equal(countGames(url), created);
  }
  assert.equal(await server.metric("bridge_store_failures_total"), 0);
  await server.stop();
});

test("a create whose first copy lands late does not bring a deleted game back", async () => {
  const relay = await startRelay(cluster.port);
  const server = await startServer(urlOf(relay.port));
  await server.create();
  // A sweep shares the connection, and may come first.
  const deliver = relay.delayRequestWith("INSERT INTO bridge_games");
  const game = await server.play(await server.create(), "U");
  assert.equal((await server.send("DELETE", `/games/${game.id}`)).status, 204);
  const gamesBefore = countGames(cluster.url);
  await deliver();
  assert.equal(countGames(cluster.url), gamesBefore + 1, "the first copy has not landed");
  assert.equal((await server.read(game)).status, 404);
  await server.stop();
});

test("a create sends its id to the database in one statement", async (t) => {
  t.after(() => cluster.configure("log_statement = none"));
  cluster.configure("log_statement = 'all'");
  const server = await startServer(cluster.createDatabase());
  const { id } = await server.create();
  await server.stop();
  const log = readFileSync(`${cluster.directory}/log`, "utf8").replaceAll("-", "");
  const linesWithId = log.split("\n").filter((line) => line.includes(id));
  assert.equal(linesWithId.length, 1);
});

test("servers that upgrade behind a long reader hold no query up for long", async (t) => {
  const url = fixtureDatabase(cluster, 1);
  const release = await cluster.hold(
    t,
    "LOCK bridge_games, bridge_format IN ACCESS SHARE MODE",
    url,
  );
  const upgrading = times(3, () => launchServer(url));
  // A running server gives a statement 1.5 seconds, and a request has two of them in turn.
  const query = "SET lock_timeout = '900ms'; SELECT count(*) FROM bridge_games";
  for (const end = Date.now() + 4000; Date.now() < end; await sleep(10)) {
    assert.equal(cluster.sql(query, url), "7");
  }
  await release();
  for (const server of await Promise.all(upgrading.map(whenReady))) {
    assert.equal((await server.read(fixtureGames(1)[0])).status, 200);
    await server.stop();
  }
});
