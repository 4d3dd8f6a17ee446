// Restoring a file store.
// Needs: sqlite3 strace script
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import test from "node:test";
import {
  command,
  contentsOf,
  runAsPrinted,
  sqlite,
  storeOf,
  tampered,
} from "../support/archives.js";
import { assertFixtureIsWhole, FORMATS, fixtureFile, UNKNOWN_FORMAT } from "../support/fixtures.js";
import {
  Client,
  GAME,
  launchGame,
  launchServer,
  refusal,
  startServer,
  whenReady,
} from "../support/server.js";
import { childrenOf, freePort, output, scratch, until } from "../support/tools.js";

const restore = (status, store, ...rest) => command(status, ["restore", "--store", store, ...rest]);

/** A store whose newest game is only in the log that a crash has left. */
async function crashedStore() {
  const file = `${scratch()}/games#1?50%.db`; // A URI would misread this name.
  const server = await startServer(file);
  const game = await server.play(await server.create(), "UD");
  await server.process.kill("SIGKILL");
  return { file, game };
}

for (const version of FORMATS) {
  test(`a file of format ${version} comes through whole, and is only read`, async () => {
    const file = fixtureFile(version);
    const store = `${scratch()}/games.db`;
    const before = contentsOf(dirname(file));
    assert.match(await restore(0, store, file), /restored [67] games \(0 expired\) from .* to /);
    assert.deepEqual(contentsOf(dirname(file)), before);
    assert.deepEqual(fs.readdirSync(dirname(store)), ["games.db"]);
    assert.equal(fs.statSync(store).mode & 0o777, 0o600);
    const server = await startServer(store);
    await assertFixtureIsWhole(server, version);
    await server.stop();
  });
}

test("a crash's log is read with its file, and the replaced store's log is not applied", async () => {
  const source = await crashedStore();
  const old = await crashedStore();
  const before = contentsOf(dirname(source.file));
  assert.match(await restore(1, old.file, source.file), /has 1 game; .*--replace/);
  await restore(0, old.file, "--replace", source.file);
  assert.deepEqual(contentsOf(dirname(source.file)), before);
  const server = await startServer(old.file);
  assert.deepEqual((await server.read(source.game)).json, source.game);
  assert.equal((await server.read(old.game)).status, 404);
  await server.stop();
});

test("a log whose file has been removed is not applied either", async () => {
  const old = await crashedStore();
  fs.rmSync(old.file);
  await restore(0, old.file, "--replace", fixtureFile(2));
  assert.equal(sqlite(old.file, "SELECT count(*) FROM games"), "6");
});

test("it counts the expired games, and shows progress only on a terminal", async () => {
  const file = `${await storeOf(3000)}/bridge-games.db`;
  sqlite(file, "UPDATE games SET expires_at = 5 WHERE serial <= 7");
  const line = await restore(0, `${scratch()}/games.db`, file);
  assert.match(line, /^bridge-game: restored 3000 games \(7 expired\) from \S+ to \S+\n$/);
  for (const words of [
    `restore --store ${scratch()}/a ${file}`,
    `backup --store ${file} ${file}2`,
  ]) {
    const shown = output("script", ["-qec", `${GAME} ${words}`, "/dev/null"]);
    assert.match(shown, /copying: \d+% *\r.*3000 games \(7 expired\)/s);
  }
});

test("a damaged store can be replaced, but not without --replace", async () => {
  const store = `${await storeOf(3000)}/bridge-games.db`;
  fs.truncateSync(store, 5000);
  assert.match(await restore(1, store, fixtureFile(2)), /--replace.*malformed/);
  await restore(0, store, "--replace", fixtureFile(2));
  assert.equal(sqlite(store, "SELECT count(*) FROM games"), "6");
});

test("a file that cannot be served is refused before anything changes", async () => {
  const store = fixtureFile(1);
  const before = contentsOf(dirname(store));
  const spoil = (statement) => (file) => sqlite(file, statement);
  for (const [harm, cause] of [
    [spoil(`PRAGMA user_version = ${UNKNOWN_FORMAT}`), RegExp(`format version ${UNKNOWN_FORMAT}`)],
    [spoil("UPDATE games SET stepped = 21 WHERE serial = 2"), /impossible game/],
    [spoil("UPDATE games SET id = zeroblob(16)"), /two games have one id/],
    [spoil("DELETE FROM secret"), /lost its secret/],
    [(file) => fs.truncateSync(file, 5000), /malformed|damaged/],
    [(file) => fs.truncateSync(file, fs.statSync(file).size - 6), /size/],
    [(file) => fs.appendFileSync(file, "more"), /size/],
    [(file) => fs.truncateSync(file, 0), /not a bridge-game database/],
    [(file) => fs.writeFileSync(`${file}-journal`, "unfinished"), /-journal/],
    [(file) => fs.rmSync(file), /No such file/],
  ]) {
    const file = fixtureFile(2);
    harm(file);
    assert.match(await restore(1, store, "--replace", file), cause);
    assert.deepEqual(contentsOf(dirname(store)), before);
  }
});

test("a mistaken command says what is wrong, and shows no password", async () => {
  const file = fixtureFile(2);
  const notes = `${scratch()}/notes`;
  fs.writeFileSync(notes, "notes");
  assert.match(await restore(1, notes, "--replace", file), /not a bridge-game database/);
  assert.match(await restore(1, file, "--replace", file), /is the store itself/);
  assert.match(await restore(1, "memory", file), /names neither/);
  assert.match(await restore(2, file), /needs the name/);
  for (const address of ["postgresql://u:s3cret@db/x", "host=db password=s3cret", "u:s3cret@db"]) {
    assert.match(await restore(1, file, address), /give the database as --store/);
    const backup = ["backup", "--store", file, address];
    assert.match(await command(1, backup, { cwd: scratch() }), /give the database as --store/);
  }
});

test("a file that a server holds is refused, on either side", async () => {
  const served = fixtureFile(2);
  const server = await startServer(served);
  assert.match(await restore(1, served, "--replace", fixtureFile(1)), /in use by another server/);
  assert.match(await restore(1, `${scratch()}/games.db`, served), /in use by a server/);
  await assertFixtureIsWhole(server, 2);
  await server.stop();
});

test("killed at any step, it leaves the old store or the new one, whole", async () => {
  const old = await crashedStore();
  const file = fixtureFile(2);
  const found = new Set();
  for (const call of ["pwrite64", "fdatasync", "fsync", "unlink", "ftruncate", "rename"]) {
    for (let when = 1, killed = true; killed; when++) {
      const directory = scratch();
      const store = `${directory}/games.db`;
      for (const end of ["", "-wal", "-shm"]) fs.copyFileSync(old.file + end, store + end);
      const args = ["restore", "--store", store, "--replace", file];
      killed = (await launchGame(args, tampered(`${call}:signal=KILL:when=${when}`)).wait()) !== 0;
      const server = await startServer(store);
      const games = await server.metric("bridge_games_live");
      if (games === 1) assert.deepEqual((await server.read(old.game)).json, old.game);
      else await assertFixtureIsWhole(server, 2);
      if (killed) found.add(games);
      await server.stop();
      await command(0, args);
      assert.deepEqual(fs.readdirSync(directory), ["games.db"]);
    }
  }
  assert.deepEqual([...found].sort(), [1, 6]);
});

test("stopped by a signal at any step, it leaves one whole store or none, and nothing else", async () => {
  const file = fixtureFile(2);
  const found = new Set();
  for (const call of ["flock", "pwrite64", "fsync", "rename"]) {
    for (let when = 1, stopped = true; stopped; when++) {
      const directory = scratch();
      const store = `${directory}/games.db`;
      const options = tampered(`${call}:signal=TERM:when=${when}`);
      stopped = (await launchGame(["restore", "--store", store, file], options).wait()) !== 0;
      const left = fs.readdirSync(directory).join();
      if (left) assert.equal(sqlite(store, "SELECT count(*) FROM games"), "6");
      if (stopped) found.add(left);
    }
  }
  assert.deepEqual([...found].sort(), ["", "games.db"]);
});

test("it never removes FILE, whatever its name", async () => {
  for (const suffix of [".restoring", ".restoring-journal", "-wal", "-shm", "-journal"]) {
    const store = fixtureFile(1);
    fs.copyFileSync(fixtureFile(2), store + suffix);
    const before = contentsOf(dirname(store));
    assert.match(await restore(1, store, "--replace", store + suffix), /rename it/);
    assert.deepEqual(contentsOf(dirname(store)), before);
  }
});

test("over a store whose first page is lost, it says to move that aside", async () => {
  const store = fixtureFile(2);
  fs.writeFileSync(store, fs.readFileSync(store).fill(0, 0, 4096));
  assert.match(await restore(1, store, "--replace", fixtureFile(2)), /move it aside/);
});

test("a backup copied over a crashed store is refused untouched, and a restore mends it", async () => {
  const old = await crashedStore();
  const backup = `${scratch()}/backup.db`;
  await command(0, ["backup", "--store", fixtureFile(2), backup]);
  fs.copyFileSync(backup, old.file);
  const before = contentsOf(dirname(old.file));
  assert.match(await refusal(old.file), /-wal file.*bridge-game restore --replace/);
  assert.deepEqual(contentsOf(dirname(old.file)), before);
  await restore(0, old.file, "--replace", backup);
  const server = await startServer(old.file);
  await assertFixtureIsWhole(server, 2);
  await server.stop();
});

test("a server that starts during a restore waits, and serves the new file", async () => {
  const store = fixtureFile(1);
  const args = ["restore", "--store", store, "--replace", fixtureFile(2)];
  const restoring = launchGame(args, tampered("fsync:signal=STOP:when=1"));
  await until(() => fs.existsSync(`${store}.restoring`));
  // A server listens just before it opens its store.
  const port = await freePort();
  const waiting = launchServer(store, ["--port", port]);
  await until(() => new Client(port).socket().catch(() => false));
  const [stopped] = childrenOf(restoring.pid);
  await until(() => {
    output("sh", ["-c", `kill -CONT ${stopped} 2>/dev/null || true`]);
    return restoring.status !== undefined;
  });
  assert.equal(restoring.status, 0, restoring.err);
  const server = await whenReady(waiting);
  await assertFixtureIsWhole(server, 2);
  await server.stop();
});

test("a running server takes up the secret that the manual's line draws", async () => {
  const cwd = scratch();
  const server = await startServer("bridge-games.db", [], { cwd });
  const game = await server.createSeeded("a");
  const path = await server.watchPath(game);
  await runAsPrinted("randomblob", cwd);
  await until(() => server.process.err.includes("secret has changed"));
  assert.notEqual((await server.createSeeded("a")).commitment, game.commitment);
  assert.equal((await server.get(path)).status, 404);
  assert.deepEqual((await server.read(game)).json, game);
  await server.stop();
});
