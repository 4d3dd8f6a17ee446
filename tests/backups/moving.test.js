// Backing up and restoring PostgreSQL, and servers that follow what is done to their database.
// Needs: pg_ctl sqlite3
// Slow.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import test from "node:test";
import { command, manualBlock, runAsPrinted, sqlite, storeOf } from "../support/archives.js";
import {
  assertFixtureIsWhole,
  FORMATS,
  fixtureDatabase,
  fixtureFile,
  LATEST_FORMAT,
  UNKNOWN_FORMAT,
} from "../support/fixtures.js";
import { Players } from "../support/players.js";
import { Cluster, PASSWORD } from "../support/postgres.js";
import { launchGame, refusal, startServer } from "../support/server.js";
import { launch, output, scratch, seeded, until } from "../support/tools.js";

const cluster = await Cluster.create();
const psql = (url, input) => output("psql", [url, "-XAtq"], { input });
const countGames = (url) => cluster.sql("SELECT count(*) FROM bridge_games", url);
const commitmentOn = async (server) => (await server.createSeeded("a")).commitment;

async function assertHoldsFixture(store, version) {
  const server = await startServer(store);
  await assertFixtureIsWhole(server, version);
  await server.stop();
}

for (const version of FORMATS) {
  test(`the manual's lines move format ${version} to PostgreSQL and back`, async () => {
    const cwd = scratch();
    const BRIDGE_STORE = cluster.createDatabase();
    const file = `${cwd}/bridge-games.db`;
    copyFileSync(fixtureFile(version), file);
    const line = await runAsPrinted("bridge-game restore bridge-games.db", cwd, { BRIDGE_STORE });
    assert.match(line, /restored [67] games \(0 expired\) .* to postgresql:\/\/127.0.0.1:\d+\//);
    assert.deepEqual(readdirSync(cwd), ["before-postgres.db"]);
    assert.equal(sqlite(`${cwd}/before-postgres.db`, "PRAGMA user_version"), `${version}`);
    let server = await startServer(BRIDGE_STORE);
    await assertFixtureIsWhole(server, version);
    const later = await server.play(await server.create(), "UD");
    await server.stop();

    await runAsPrinted("bridge-game backup from-postgres.db", cwd, { BRIDGE_STORE });
    server = await startServer(file);
    await assertFixtureIsWhole(server, version);
    assert.deepEqual((await server.read(later)).json, later);
    await server.stop();
  });

  test(`a database of format ${version} is backed up without being upgraded`, async () => {
    const url = fixtureDatabase(cluster, version);
    const copy = `${scratch()}/copy.db`;
    await command(0, ["backup", "--store", url, copy]);
    assert.equal(cluster.sql("SELECT version FROM bridge_format", url), `${version}`);
    await assertHoldsFixture(copy, version);
  });
}

test("a backup is one snapshot, taken while people play", async () => {
  const url = cluster.createDatabase();
  const cwd = await storeOf(30000);
  await command(0, ["restore", "--store", url, "bridge-games.db"], { cwd });
  // Every transaction of this session keeps the sum of the expiries as it is.
  const total = cluster.sql("SELECT sum(expires_at) FROM bridge_games", url);
  const shift = (order, change) => `UPDATE bridge_games SET expires_at = expires_at ${change}
    WHERE id = (SELECT id FROM bridge_games WHERE NOT preset ORDER BY id ${order} LIMIT 1);`;
  const shifting = setInterval(() => cluster.sql(shift("ASC", "+1") + shift("DESC", "-1"), url), 5);
  const server = await startServer(url);
  const players = new Players(8, seeded(5));
  const playing = players.play(server);
  await until(() => players.changes > 50);
  const before = [...players.acknowledged.values()];
  await command(0, ["backup", "--store", url, "copy.db"], { cwd }).finally(() => {
    clearInterval(shifting);
  });
  await server.stop();
  await playing;

  assert.equal(
    sqlite(`${cwd}/copy.db`, "SELECT sum(expires_at) FROM games WHERE NOT preset"),
    total,
  );
  const copy = await startServer(`${cwd}/copy.db`);
  for (const game of before) assert.ok((await copy.read(game)).json.version >= game.version);
  await copy.stop();
});

test("a backup leaves out a spoiled row, and refuses a database that holds no store", async () => {
  const url = fixtureDatabase(cluster, LATEST_FORMAT);
  const cwd = scratch();
  const backup = (status, from) => command(status, ["backup", "--store", from, "copy.db"], { cwd });
  assert.match(await backup(1, cluster.createDatabase()), /holds no bridge-game store/);
  assert.deepEqual(readdirSync(cwd), []);
  cluster.sql("UPDATE bridge_games SET version = -1 WHERE status = 'won'", url);
  assert.match(await backup(3, url), /backed up 5 games.*\n.* left out 1 /);
});

test("a database with games needs --replace, and one of a newer format is refused", async () => {
  const url = fixtureDatabase(cluster, 1);
  const args = ["restore", "--store", url, fixtureFile(LATEST_FORMAT)];
  assert.match(await command(1, args), /has 7 games; .*--replace/);
  cluster.sql(`UPDATE bridge_format SET version = ${UNKNOWN_FORMAT}`, url);
  assert.match(
    await command(1, [...args, "--replace"]),
    RegExp(`format version ${UNKNOWN_FORMAT}`),
  );
  assert.equal(countGames(url), "7");
  cluster.sql("UPDATE bridge_format SET version = 1", url);
  await command(0, [...args, "--replace"]);
  assert.equal(countGames(url), "6");
  await assertHoldsFixture(url, LATEST_FORMAT);
});

/** Starts a restore, which stalls once it has inserted its games until `release` is called. */
async function startStalledRestore(t, url, file) {
  cluster.sql(
    `CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
      AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER wait AFTER INSERT ON bridge_games EXECUTE FUNCTION wait()`,
    url,
  );
  const release = await cluster.hold(t, "SELECT pg_advisory_xact_lock(1)", url);
  const restoring = launchGame(["restore", "--store", url, "--replace", file]);
  await untilSomeoneWaitsFor("advisory", url);
  return { restoring, release };
}

function untilSomeoneWaitsFor(event, url) {
  const query = `SELECT 1 FROM pg_stat_activity
    WHERE wait_event = '${event}' AND datname = current_database()`;
  return until(() => cluster.sql(query, url), `a wait for the ${event} lock`);
}

test("a restore that is killed leaves the old games", async (t) => {
  const url = fixtureDatabase(cluster, LATEST_FORMAT);
  const { restoring, release } = await startStalledRestore(t, url, fixtureFile(1));
  await restoring.kill("SIGKILL");
  await release();
  await assertHoldsFixture(url, LATEST_FORMAT);
});

test("a pg_dump that starts during a restore has the old store, whole", async (t) => {
  const url = fixtureDatabase(cluster, LATEST_FORMAT);
  const { restoring, release } = await startStalledRestore(t, url, fixtureFile(1));
  const dumping = launch(["pg_dump", url]);
  await untilSomeoneWaitsFor("relation", url);
  await release();
  assert.deepEqual([await restoring.wait(), await dumping.wait()], [0, 0]);
  const loaded = cluster.createDatabase();
  psql(loaded, dumping.out);
  await assertHoldsFixture(loaded, LATEST_FORMAT);
});

for (const table of ["bridge_games", "bridge_format"]) {
  test(`without ${table} a server points to restore, which mends the store`, async () => {
    const url = fixtureDatabase(cluster, 1);
    cluster.sql(`DROP TABLE ${table}`, url);
    const args = ["restore", "--store", url, fixtureFile(LATEST_FORMAT)];
    assert.match(await refusal(url), /has been dropped.*restore --replace/);
    if (table === "bridge_format") assert.match(await command(1, args), /has 7 games/);
    await command(0, [...args, "--replace"]);
    await assertHoldsFixture(url, LATEST_FORMAT);
  });
}

/** Returns the URL of the database for a new role, which has every privilege but owns nothing. */
function asNewRole(url, role) {
  psql(url, `CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}'`);
  psql(url, `GRANT ALL ON bridge_games, bridge_format TO ${role}`);
  return url.replace("//game:", `//${role}:`);
}

test("a role that row-level security blinds can neither back up nor restore", async () => {
  const url = fixtureDatabase(cluster, LATEST_FORMAT);
  const cwd = scratch();
  const limited = asNewRole(url, "limited");
  await command(0, ["restore", "--store", limited, "--replace", fixtureFile(LATEST_FORMAT)]);
  psql(url, "ALTER TABLE bridge_games ENABLE ROW LEVEL SECURITY");
  for (const args of [
    ["backup", "copy.db"],
    ["restore", fixtureFile(1)],
    ["restore", "--replace", fixtureFile(1)],
  ]) {
    assert.match(await command(1, [...args, "--store", limited], { cwd }), /row-level security/);
  }
  assert.deepEqual(readdirSync(cwd), []);
  await assertHoldsFixture(url, LATEST_FORMAT);
});

const skip = Number(cluster.sql("SHOW server_version_num")) < 170000 && "it needs PostgreSQL 17";

test("a role's transaction_timeout ends neither command", { skip }, async () => {
  const url = fixtureDatabase(cluster, LATEST_FORMAT);
  const cwd = await storeOf(100000);
  const hurried = asNewRole(url, "hurried");
  psql(url, "ALTER ROLE hurried SET transaction_timeout = '200ms'");
  await command(0, ["restore", "--store", hurried, "--replace", "bridge-games.db"], { cwd });
  assert.match(
    await command(0, ["backup", "--store", hurried, "copy.db"], { cwd }),
    /100000 games/,
  );
});

for (const [name, change] of Object.entries({
  "a restore": (url) =>
    command(0, ["restore", "--store", url, "--replace", fixtureFile(LATEST_FORMAT)]),
  "a dump loaded with --clean": (url) =>
    psql(url, output("pg_dump", ["--clean", fixtureDatabase(cluster, LATEST_FORMAT)])),
})) {
  test(`a running server takes up the games and the secret after ${name}`, async () => {
    const url = cluster.createDatabase();
    const server = await startServer(url);
    await server.create();
    await change(url);
    await until(() => server.process.err.includes("secret has changed"), "the secret", 10);
    await server.untilStatus("/readyz", 200);
    await assertFixtureIsWhole(server, LATEST_FORMAT);
    await server.stop();
  });
}

test("a server is not ready while the format is one that it cannot serve", async () => {
  const url = cluster.createDatabase();
  const server = await startServer(url);
  const game = await server.create();
  for (const version of [UNKNOWN_FORMAT, 1]) {
    cluster.sql(`UPDATE bridge_format SET version = ${version}`, url);
    await server.untilStatus("/readyz", 503);
    assert.equal((await server.act(game, "U")).status, 503);
    assert.match(server.process.err, RegExp(`unavailable: .*format version ${version}`));
    cluster.sql(`UPDATE bridge_format SET version = ${LATEST_FORMAT}`, url);
    await server.untilStatus("/readyz", 200);
  }
  await server.play(game, "U");
  await server.stop();
});

test("a plain dump loaded over the tables is refused, with its cause and its cure", async () => {
  const url = cluster.createDatabase();
  const running = await startServer(url);
  const dump = output("pg_dump", [fixtureDatabase(cluster, LATEST_FORMAT)]);
  psql(url, dump);
  await running.untilStatus("/readyz", 503);
  assert.match(
    await refusal(url),
    /2 rows.*dump is loaded over.*drop bridge_format and bridge_games/,
  );
  psql(url, `DROP TABLE bridge_format, bridge_games; ${dump}`);
  await running.untilStatus("/readyz", 200);
  await assertFixtureIsWhole(running, LATEST_FORMAT);
  await running.stop();
});

test("under a publication it starts, upgrades and restores, and a new secret can be drawn", async () => {
  for (const url of [cluster.createDatabase(), fixtureDatabase(cluster, 1)]) {
    cluster.sql("CREATE PUBLICATION everything FOR ALL TABLES", url);
    const server = await startServer(url);
    const first = await commitmentOn(server);
    await command(0, ["restore", "--store", url, "--replace", fixtureFile(LATEST_FORMAT)]);
    await until(async () => (await commitmentOn(server)) !== first);
    const restored = await commitmentOn(server);
    cluster.sql(manualBlock("gen_random_uuid", "sql"), url);
    await until(async () => (await commitmentOn(server)) !== restored);
    await server.stop();
  }
});

test("a restore that the database does not keep whole changes nothing", async () => {
  const url = cluster.createDatabase();
  await command(0, ["restore", "--store", url, fixtureFile(1)]);
  cluster.sql(
    `CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER drop_wins BEFORE INSERT ON bridge_games
      FOR EACH ROW WHEN (NEW.status = 'won') EXECUTE FUNCTION drop_row()`,
    url,
  );
  const line = await command(1, [
    "restore",
    "--store",
    url,
    "--replace",
    fixtureFile(LATEST_FORMAT),
  ]);
  assert.match(line, /it has kept \d of the 6 games/);
  assert.equal(cluster.sql("SELECT count(*) FROM bridge_games", url), "7");
});
