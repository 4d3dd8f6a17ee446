// Starting on PostgreSQL, and living through its troubles.
// Needs: pg_ctl
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Cluster, PASSWORD, urlOf } from "../support/postgres.js";
import { launchServer, refusal, startServer, whenReady } from "../support/server.js";
import { freePort, output, sleep, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const { url, port } = cluster;

async function assertUnavailable(server, game) {
  const replies = await Promise.all(times(40, () => server.act(game, "U")));
  for (const { status, json } of replies) {
    assert.deepEqual([status, json.code], [503, "store_unavailable"]);
  }
  assert.equal((await server.get("/readyz")).status, 503);
}

async function assertRecovers(server, game) {
  await server.untilStatus("/readyz", 200);
  await until(async () => (await server.act(game, "U")).status === 200);
  assert.equal((await server.read(game)).json.version, game.version + 1);
  await server.stop();
  assert.doesNotMatch(server.process.err, RegExp(`${PASSWORD}|${game.id.slice(-12)}`));
}

test("servers that start together make one schema, and share their games", async () => {
  const servers = await Promise.all(times(6, () => startServer(url)));
  assert.equal(cluster.sql("SELECT version FROM bridge_format"), "1");
  assert.ok(
    servers[0].process.err.includes(`postgresql://127.0.0.1:${port}/postgres with 0 games`),
  );
  let game = await servers[0].create("UUUUUU");
  for (const server of servers) game = await server.play(game, "U");
  assert.deepEqual((await servers[0].read(game)).json, game);
  await Promise.all(servers.map((server) => server.stop()));
});

test("version 1 tables open whole", async () => {
  cluster.sql("CREATE DATABASE old");
  const old = url.replace(/postgres$/, "old");
  output("psql", [old, "-Xqv", "ON_ERROR_STOP=1", "-f", "tests/data/version-1.sql"]);
  const server = await startServer(old);
  for (const game of JSON.parse(readFileSync("tests/data/version-1.json", "utf8"))) {
    assert.deepEqual((await server.read(game)).json, game);
  }
  await server.stop();
});

test("a newer format is refused", async () => {
  cluster.sql("UPDATE bridge_format SET version = 2");
  assert.match(await refusal(url), /format version 2/);
  cluster.sql("UPDATE bridge_format SET version = 1");
});

test("a wrong URL gets its cause, and never its password", async () => {
  const at = `127.0.0.1:${port}`;
  const rows = [
    [`postgres://game:s3cret@${at}/postgres`, /password authentication failed/],
    [`postgres://game:${PASSWORD}@${at}/missing`, /"missing" does not exist/],
    [`postgres://game:s3cret@127.0.0.1:${await freePort()}`, /Connection refused/],
  ];
  for (const [wrong, cause] of rows) {
    const line = await refusal(wrong);
    assert.match(line, cause);
    assert.doesNotMatch(line, RegExp(`s3cret|${PASSWORD}`));
  }
});

test("expired rows are removed, however many", async () => {
  cluster.sql(`INSERT INTO bridge_games SELECT gen_random_uuid(), 'playing', 0, 1, 0, 1, '', 'UUU',
    false FROM generate_series(1, 5000)`);
  const server = await startServer(url);
  await until(() => cluster.sql("SELECT count(*) FROM bridge_games WHERE expires_at = 1") === "0");
  await server.stop();
});

test("a database that is still starting is waited for, past a dead host", async () => {
  cluster.stop("fast");
  const waiting = launchServer(urlOf(await freePort(), port));
  await sleep(500);
  cluster.start();
  const server = await whenReady(waiting);
  await assertRecovers(server, await server.create());
});

test("it reconnects after a restart", async () => {
  const server = await startServer(url);
  const game = await server.create();
  cluster.stop("immediate");
  await server.untilStatus("/readyz", 503);
  await assertUnavailable(server, game);
  cluster.start();
  await assertRecovers(server, game);
});

test("a frozen database blocks no HTTP thread, and no stop", async (t) => {
  const [server, stopping] = await Promise.all(times(2, () => startServer(url, ["--threads", 1])));
  const game = await server.create();
  t.after(() => cluster.thaw()); // after a failure too, for the tests that follow
  await cluster.freeze();
  const started = Date.now();
  const refused = assertUnavailable(server, game).then(() => Date.now() - started);
  const inFlight = stopping.act(game, "U");
  await sleep(100);
  assert.equal((await Promise.race([refused, server.get("/healthz")])).status, 200);
  await stopping.stop();
  assert.equal((await inFlight).status, 503);
  t.diagnostic(`all 40 requests had their 503 after ${await refused} ms`);
  cluster.thaw();
  await assertRecovers(server, game);
});

test("it leaves a server that has become read-only", async () => {
  const server = await startServer(url);
  const game = await server.create();
  const setReadOnly = (value) => {
    cluster.sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
    cluster.sql("SELECT pg_reload_conf()");
  };
  setReadOnly("on");
  await server.untilStatus("/readyz", 503);
  await assertUnavailable(server, game);
  setReadOnly("off");
  await assertRecovers(server, game);
});

test("a refused write is a 503 whose log line has no id", async () => {
  const server = await startServer(url);
  const game = await server.create();
  cluster.sql("ALTER TABLE bridge_games ADD CONSTRAINT stuck CHECK (version = 0) NOT VALID");
  assert.equal((await server.act(game, "U")).status, 503);
  cluster.sql("ALTER TABLE bridge_games DROP CONSTRAINT stuck");
  await assertRecovers(server, game);
  assert.match(server.process.err, /violates check constraint/);
});
