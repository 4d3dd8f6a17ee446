// Starting on PostgreSQL.
// Needs: pg_ctl pgbouncer
// Slow.
import assert from "node:assert/strict";
import test from "node:test";
import { command } from "../support/archives.js";
import { assertRecovers } from "../support/faults.js";
import { LATEST_FORMAT, UNKNOWN_FORMAT } from "../support/fixtures.js";
import { Cluster, PASSWORD, startPgbouncer, urlOf } from "../support/postgres.js";
import { launchServer, refusal, startServer, whenReady } from "../support/server.js";
import { freePort, scratch, sleep, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const { url, port } = cluster;

test("servers that start together make one schema, and share their games", async () => {
  const servers = await Promise.all(times(6, () => startServer(url)));
  assert.equal(cluster.sql("SELECT version FROM bridge_format"), `${LATEST_FORMAT}`);
  assert.ok(
    servers[0].process.err.includes(`postgresql://127.0.0.1:${port}/postgres with 0 games`),
  );
  let game = await servers[0].create("UUUUUU");
  for (const server of servers) game = await server.play(game, "U");
  assert.deepEqual((await servers[0].read(game)).json, game);
  await Promise.all(servers.map((server) => server.stop()));
});

test("a newer format is refused", async () => {
  cluster.sql(`UPDATE bridge_format SET version = ${UNKNOWN_FORMAT}`);
  assert.match(await refusal(url), RegExp(`format version ${UNKNOWN_FORMAT}`));
  cluster.sql(`UPDATE bridge_format SET version = ${LATEST_FORMAT}`);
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
  cluster.addExpiredGames(5000, 1);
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

test("both of the ways that a refusal gives put the tables in another schema", async () => {
  const schemasIn = (database) =>
    cluster.sql("SELECT DISTINCT schemaname FROM pg_tables WHERE tablename ~ '^bridge_'", database);
  async function playAndCopy(location) {
    const server = await startServer(location);
    await assertRecovers(server, await server.create());
    const backup = `${scratch()}/backup.db`;
    assert.match(await command(0, ["backup", "--store", location, backup]), / 1 game /);
    await command(0, ["restore", "--store", location, "--replace", backup]);
  }

  const database = cluster.createDatabase();
  cluster.sql("CREATE SCHEMA games", database);
  await playAndCopy(`${database}?options=-csearch_path%3Dgames`);
  assert.equal(schemasIn(database), "games");

  const pooled = await Cluster.create();
  pooled.sql("CREATE SCHEMA games; ALTER ROLE game SET search_path = games");
  await playAndCopy(await startPgbouncer(pooled));
  assert.equal(schemasIn(pooled.url), "games");
});
