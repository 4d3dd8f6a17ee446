// Backing up a file store.
// Needs: sqlite3 prlimit strace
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
import { FORMATS, fixtureFile, UNKNOWN_FORMAT } from "../support/fixtures.js";
import { Players } from "../support/players.js";
import { launchGame, startServer } from "../support/server.js";
import { launch, scratch, seeded, until } from "../support/tools.js";

test("a store of release 1.0 is left as it is, and its copy keeps its format", async () => {
  const store = fixtureFile(1);
  const copy = `${scratch()}/backup-12:00.db`;
  sqlite(store, "PRAGMA journal_mode = WAL");
  const before = contentsOf(dirname(store));
  const line = await command(0, ["backup", "--store", store, copy]);
  assert.equal(line, `bridge-game: backed up 7 games (0 expired) from ${store} to ${copy}\n`);
  assert.deepEqual(contentsOf(dirname(store)), before);
  assert.equal(sqlite(copy, "PRAGMA user_version"), "1");
});

test("it needs neither hard links nor RENAME_NOREPLACE, and still replaces nothing", async () => {
  const cwd = await storeOf(10);
  const lacking = ["-e", "inject=link,linkat:error=EPERM", "-e", "inject=renameat2:error=EINVAL"];
  const under = ["strace", "-o", "/dev/null", ...lacking];
  const options = { cwd, under, env: { ASAN_OPTIONS: "detect_leaks=0" } };
  fs.symlinkSync("nowhere", `${cwd}/dangling`);
  assert.match(await command(1, ["backup", "dangling"], options), /File exists/);
  await command(0, ["backup", "copy"], options);
  assert.equal(sqlite(`${cwd}/copy`, "SELECT count(*) FROM games"), "10");
});

test("the manual's backup ends on a busy server, and its restore has every earlier move", async () => {
  const cwd = await storeOf(100000);
  let server = await startServer("bridge-games.db", [], { cwd });
  const players = new Players(16, seeded(5));
  const playing = players.play(server);
  await until(() => players.changes > 300);
  const before = [...players.acknowledged.values()];
  const changes = players.changes;
  await runAsPrinted("backup --store", cwd);
  assert.ok(players.changes > changes);
  assert.equal(fs.statSync(`${cwd}/backup.db`).mode & 0o777, 0o600);
  const later = await server.create();
  await server.process.kill("SIGKILL");
  await playing;

  await runAsPrinted("--replace backup.db", cwd);
  server = await startServer("bridge-games.db", [], { cwd });
  for (const game of before) assert.ok((await server.read(game)).json.version >= game.version);
  assert.equal((await server.read(later)).status, 404);
  assert.ok((await server.metric("bridge_games_live")) >= 100000 + before.length);
  await server.stop();
  assert.deepEqual(fs.readdirSync(cwd), ["backup.db", "bridge-games.db"]);
});

test("a backup that fails says why, and leaves every file as it was", async () => {
  const cwd = await storeOf(5000);
  fs.writeFileSync(`${cwd}/taken`, "notes");
  fs.symlinkSync("nowhere", `${cwd}/dangling`);
  for (const [words, status, cause, under] of [
    ["taken", 1, /never replaces a file/],
    ["dangling", 1, /File exists/],
    ["missing/copy", 1, /No such file or directory/],
    ["copy", 1, /cannot copy the store/, ["prlimit", "--fsize=100000"]],
    ["--store absent.db copy", 1, /cannot open the store absent.db/],
    ["--store taken copy", 1, /not a bridge-game database/],
    ["--store memory copy", 1, /copies a file store/],
    ["--store bridge-games.db", 2, /needs the name/],
    ["-", 1, /an ordinary file is needed/],
    ["/dev/stdout", 1, /an ordinary file is needed/],
    ["one two", 2, /unknown option 'two'/],
  ]) {
    const backup = launchGame(["backup", ...words.split(" ")], { cwd, under });
    assert.equal(await backup.wait(), status, backup.err);
    assert.match(backup.err, cause);
    assert.deepEqual(fs.readdirSync(cwd), ["bridge-games.db", "dangling", "taken"], words);
  }
  assert.equal(fs.readFileSync(`${cwd}/taken`, "utf8"), "notes");
});

// strace sends the signal as a write begins, so the backup cannot have ended before it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} stops a backup, which removes its partial file`, async () => {
    const cwd = await storeOf(5000);
    const options = { cwd, ...tampered(`pwrite64:signal=${signal}:when=9`) };
    const backup = launchGame(["backup", "copy"], options);
    assert.equal(await backup.wait(), signal, backup.err);
    assert.deepEqual(fs.readdirSync(cwd), ["bridge-games.db"]);
  });
}

for (const version of FORMATS) {
  test(`spoiled games of format ${version} are left out, counted even if quiet, and exit 3`, async () => {
    const store = fixtureFile(version);
    const copy = `${scratch()}/copy.db`;
    const games = Number(sqlite(store, "SELECT count(*) FROM games"));
    sqlite(store, "UPDATE games SET stepped = 99 WHERE serial = 2");
    sqlite(store, "UPDATE games SET serial = 0 WHERE serial = 3");
    const line = await command(3, ["backup", "--quiet", "--store", store, copy]);
    assert.match(line, /^\[ERROR\] .* left out 2 .*\n$/);
    const server = await startServer(copy);
    assert.equal(await server.metric("bridge_games_live"), games - 2);
    await server.stop();
  });
}

test("a copy that would be refused fails the backup", async () => {
  for (const [statement, cause] of [
    ["DELETE FROM secret", /lost its secret/],
    ["UPDATE games SET id = zeroblob(16)", /two games have one id/],
    [`PRAGMA user_version = ${UNKNOWN_FORMAT}`, RegExp(`format version ${UNKNOWN_FORMAT}`)],
  ]) {
    const store = fixtureFile(2);
    const cwd = scratch();
    sqlite(store, statement);
    assert.match(await command(1, ["backup", "--store", store, "copy"], { cwd }), cause);
    assert.deepEqual(fs.readdirSync(cwd), []);
  }
});

test("--quiet says nothing of a success", async () => {
  assert.equal(await command(0, ["backup", "--quiet", "copy"], { cwd: await storeOf(1) }), "");
});

for (const suffixes of [["-wal", "-shm"], ["-wal"], ["-shm"]]) {
  test(`a served store that has lost its ${suffixes.join(" and ")} is not copied`, async () => {
    const cwd = scratch();
    const server = await startServer("bridge-games.db", [], { cwd });
    await server.create();
    for (const suffix of suffixes) fs.rmSync(`${cwd}/bridge-games.db${suffix}`);
    assert.match(await command(1, ["backup", "copy"], { cwd }), /has been removed/);
    // Anyone who opens the store makes new files, which are not the server's.
    await launch(["sqlite3", "bridge-games.db", "SELECT 1 FROM games"], { cwd }).wait();
    await command(1, ["backup", "copy"], { cwd });
    await server.process.kill("SIGKILL");
  });
}
