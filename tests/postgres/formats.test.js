// Databases of every format, and their upgrade.
// Needs: pg_ctl
import assert from "node:assert/strict";
import test from "node:test";
import {
  assertFixtureIsWhole,
  FORMATS,
  fixtureDatabase,
  fixtureGames,
  LATEST_FORMAT,
} from "../support/fixtures.js";
import { Cluster, PASSWORD } from "../support/postgres.js";
import { launchServer, refusal, startServer } from "../support/server.js";
import { output, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const psql = (url, input) => output("psql", [url, "-XAtqv", "ON_ERROR_STOP=1"], { input });

for (const version of FORMATS) {
  test(`version ${version} opens whole on three servers that start at once`, async () => {
    const url = fixtureDatabase(cluster, version);
    const servers = await Promise.all(times(3, () => startServer(url)));
    const games = await Promise.all(servers.map((server) => server.createSeeded("a")));
    assert.equal(new Set(games.map(({ commitment }) => commitment)).size, 1);
    for (const server of servers) {
      await assertFixtureIsWhole(server, version);
      await server.stop();
    }
  });
}

// The fixture leaves out this default, which a server gives the column.
const SECRET_DEFAULT = `ALTER TABLE bridge_format ALTER secret SET DEFAULT encode(sha256(
  uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())
), 'hex')`;

test("a new database and an upgraded one have the released schema", async () => {
  // Each dump has a random key of its own on its \restrict lines.
  const dump = (url) => output("pg_dump", ["--schema-only", url]).replace(/^\\.*/gm, "");
  const released = fixtureDatabase(cluster, LATEST_FORMAT);
  psql(released, SECRET_DEFAULT);
  for (const url of [cluster.createDatabase(), fixtureDatabase(cluster, 1)]) {
    await (await startServer(url)).stop();
    assert.equal(dump(url), dump(released));
  }
});

test("a seed keeps its bridge through pg_dump, and another database gives another", async () => {
  const commitmentOn = async (url) => {
    const server = await startServer(url);
    const { commitment } = await server.createSeeded("a");
    await server.stop();
    return commitment;
  };
  const url = fixtureDatabase(cluster, 1);
  const first = await commitmentOn(url);
  psql(cluster.url, output("pg_dump", [url]));
  assert.equal(await commitmentOn(cluster.url), first);
  assert.notEqual(await commitmentOn(fixtureDatabase(cluster, 1)), first);
});

test("a crash in the middle of the upgrade leaves format 1 whole", async () => {
  const url = fixtureDatabase(cluster, 1);
  psql(
    url,
    `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); END';
    CREATE TRIGGER stall AFTER UPDATE ON bridge_format EXECUTE FUNCTION stall()`,
  );
  const upgrading = launchServer(url);
  await until(() => cluster.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
  await upgrading.kill("SIGKILL");
  cluster.stop("immediate");
  cluster.start();
  assert.equal(psql(url, "DROP FUNCTION stall CASCADE; TABLE bridge_format"), "1");
  assert.equal(psql(url, "TABLE bridge_games LIMIT 1").split("|").length, 9);
  const server = await startServer(url);
  await assertFixtureIsWhole(server, 1);
  await server.stop();
});

test("a role that may not alter the tables gets the SQL for its administrator", async () => {
  const url = fixtureDatabase(cluster, 1);
  psql(
    url,
    `CREATE ROLE limited LOGIN PASSWORD '${PASSWORD}'; GRANT SELECT ON bridge_format TO limited;
    GRANT SELECT, INSERT, UPDATE, DELETE ON bridge_games TO limited`,
  );
  const limited = url.replace("//game:", "//limited:");
  psql(url, (await refusal(limited)).split("run this: ")[1]);
  const server = await startServer(limited);
  await assertFixtureIsWhole(server, 1);
  await server.play(await server.createSeeded("a"), "U");
  await server.stop();
});

// These are the statements of release 1.0, word for word.
const RELEASED = `
  PREPARE load AS SELECT status, stepped, attempts, version, expires_at, salt, bridge, preset
    FROM bridge_games WHERE id = $1;
  PREPARE make AS INSERT INTO bridge_games VALUES ($1, 'playing', 0, 1, 0, $2, $3, $4, $5);
  PREPARE play AS UPDATE bridge_games SET status = $3, stepped = $4, attempts = $5,
    version = $6, expires_at = $7 WHERE id = $1 AND version = $2;
  PREPARE remove AS DELETE FROM bridge_games WHERE id = $1 AND version = $2;`;

test("a server of release 1.0 goes on working beside an upgraded one", async () => {
  const url = fixtureDatabase(cluster, 1);
  const server = await startServer(url);
  const old = (statement) => psql(url, `${RELEASED} EXECUTE ${statement}`);
  const id = "ab".repeat(16);
  const later = 4000000000;
  old(`make('${id}', ${later}, '${"0".repeat(32)}', 'UUU', false)`);
  assert.deepEqual((await server.play({ id, version: 0 }, "UD")).falls, [2]);
  assert.match(old(`load('${id}')`), /^fell\|2\|1\|2\|/);
  old(`play('${id}', 2, 'playing', 0, 2, 3, ${later})`);
  assert.deepEqual((await server.read({ id })).json.falls, [2]);
  old(`play('${id}', 3, 'fell', 1, 2, 4, ${later})`);
  assert.equal((await server.read({ id })).json.falls, undefined);
  const game = await server.play({ id, version: 4 }, "RUUD");
  assert.deepEqual([game.attempts, game.falls], [3, undefined]);
  old(`remove('${id}', ${game.version})`);
  assert.equal((await server.read({ id })).status, 404);
  await server.play(fixtureGames(1)[0], "UDD");
  await server.stop();
});
