// The file store across restarts, and the files that it refuses.
// Needs: sqlite3
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, relative } from "node:path";
import test from "node:test";
import { command } from "../support/archives.js";
import { fixtureFile, UNKNOWN_FORMAT } from "../support/fixtures.js";
import { GAME, launchServer, refusal, startServer, whenReady } from "../support/server.js";
import { output, scratch, sleep, times, until } from "../support/tools.js";

const newFile = () => `${scratch()}/games.db`;
const sql = (file, statement) => output("sqlite3", ["-cmd", ".timeout 5000", file, statement]);
const modes = (file) => ["", "-wal", "-shm"].map((end) => fs.statSync(file + end).mode & 0o777);

const copyOfVersion1 = () => fixtureFile(1);

// The -shm file is only an index of the log, which any reader rebuilds.
function contents(directory) {
  const names = fs.readdirSync(directory).filter((name) => !name.endsWith("-shm"));
  const paths = names.map((name) => `${directory}/${name}`);
  return paths.map((path) => [path, fs.statSync(path).mode, fs.readFileSync(path, "base64")]);
}

async function assertRefusedUntouched(file, cause) {
  const before = contents(dirname(file));
  assert.match(await refusal(file), cause);
  assert.deepEqual(contents(dirname(file)), before);
}

test("the default store is a private file in the working directory", async () => {
  const cwd = fs.realpathSync(scratch());
  const under = ["sh", "-c", 'exec "$0" serve --port 0'];
  const server = await startServer("", [], { under, cwd });
  await server.send("POST", "/games", { size: 3 });
  assert.ok(server.process.err.includes(` from ${cwd}/bridge-games.db with 0 games`));
  assert.deepEqual(modes(`${cwd}/bridge-games.db`), [0o600, 0o600, 0o600]);
  await server.stop();
  assert.deepEqual(fs.readdirSync(cwd), ["bridge-games.db"]);
});

test("the start line gives a relative path in full, and counts the games", async () => {
  const server = await startServer(relative(".", copyOfVersion1()));
  assert.match(server.process.err, /from \/\S+ with 7 games/);
  await server.stop();
});

test("deleted games, and those that expire while it is down, leave the file", async () => {
  const file = newFile();
  let server = await startServer(file, ["--ttl", 3]);
  const deleted = await server.create();
  const expiring = await server.create();
  await server.send("DELETE", `/games/${deleted.id}`);
  assert.equal(sql(file, "SELECT lower(hex(id)) FROM games"), expiring.id);
  await server.stop();
  await sleep(Date.parse(expiring.expires_at) - Date.now() + 50);
  server = await startServer(file);
  assert.match(server.process.err, /with 0 games/);
  assert.equal((await server.read(expiring)).status, 404);
  await until(() => sql(file, "SELECT count(*) FROM games") === "0");
  await server.stop();
});

test("the file does not grow while games come and go", async () => {
  const file = newFile();
  const server = await startServer(file);
  const pages = [];
  while (pages.length < 4) {
    const games = await Promise.all(times(300, () => server.create()));
    await Promise.all(games.map(({ id }) => server.send("DELETE", `/games/${id}`)));
    pages.push(Number(sql(file, "PRAGMA page_count")));
  }
  assert.ok(pages[3] <= pages[0] + 1, `${pages}`);
  await server.stop();
});

test("a --max-games below the number stored drops none", async () => {
  const file = newFile();
  let server = await startServer(file);
  const games = await Promise.all(times(5, () => server.create()));
  await server.stop();
  server = await startServer(file, ["--max-games", 2]);
  for (const [index, game] of games.entries()) {
    await server.play(game, "U");
    const { status } = await server.send("POST", "/games", { size: 3 });
    assert.equal(status, index < 4 ? 503 : 201);
    await server.send("DELETE", `/games/${game.id}`);
  }
  await server.stop();
});

for (const [statement, cause, version = 1] of [
  [`PRAGMA user_version = ${UNKNOWN_FORMAT}`, RegExp(`format version ${UNKNOWN_FORMAT}`)],
  ["PRAGMA application_id = 7", /not a bridge-game database/],
  ["DROP TABLE games", /no such table/],
  ["UPDATE games SET stepped = 21 WHERE serial = 2", /impossible game, with serial 2/],
  ["UPDATE games SET salt = x'00' WHERE serial = 3", /impossible game, with serial 3/],
  ["UPDATE games SET id = zeroblob(16)", /impossible game, with serial 2/],
  ["UPDATE games SET falls = '21' WHERE serial = 2", /impossible game, with serial 2/, 2],
  ["DELETE FROM secret", /lost its secret/, 2],
]) {
  test(`a file is refused untouched after ${statement}`, async () => {
    const file = fixtureFile(version);
    sql(file, statement);
    await assertRefusedUntouched(file, cause);
  });
}

test("other people's files and damaged ones are refused untouched", async () => {
  const [database, text, cut, scrambled] = [newFile(), newFile(), ...times(2, copyOfVersion1)];
  sql(database, "CREATE TABLE accounts (name)");
  fs.writeFileSync(text, "notes\n");
  fs.truncateSync(cut, 5000);
  fs.writeFileSync(scrambled, fs.readFileSync(scrambled).fill(0xff, 4104, 4112));
  await assertRefusedUntouched(database, /not a bridge-game database/);
  await assertRefusedUntouched(text, /not a bridge-game database/);
  const lastBytesLost = copyOfVersion1();
  fs.truncateSync(lastBytesLost, fs.statSync(lastBytesLost).size - 6);
  await assertRefusedUntouched(lastBytesLost, /damaged: its size/);
  await assertRefusedUntouched(cut, /malformed|damaged/);
  await assertRefusedUntouched(scrambled, /malformed|damaged/);
});

test("a newer version that is still in a crash's log is refused untouched", async () => {
  const file = newFile();
  const server = await startServer(file);
  await server.create();
  sql(file, `PRAGMA user_version = ${UNKNOWN_FORMAT}`);
  await server.process.kill("SIGKILL");
  await assertRefusedUntouched(file, RegExp(`format version ${UNKNOWN_FORMAT}`));
});

/** Returns a store that a crash has left with a game in its -wal file, and whose file is now away. */
async function crashAndMoveAside() {
  const file = newFile();
  const aside = newFile();
  const server = await startServer(file);
  const game = await server.create();
  await server.process.kill("SIGKILL");
  fs.renameSync(file, aside);
  return { file, aside, game };
}

test("no new store is made beside a -wal file, so the file can be put back", async () => {
  const { file, aside, game } = await crashAndMoveAside();
  await assertRefusedUntouched(file, /-wal file.*put the store's file back/);
  fs.writeFileSync(file, "");
  await assertRefusedUntouched(file, /-wal file.*put the store's file back/);
  fs.renameSync(aside, file);
  const server = await startServer(file);
  assert.deepEqual((await server.read(game)).json, game);
  await server.stop();
});

test("nor is one made through a link that leads to where the file was", async () => {
  const { file } = await crashAndMoveAside();
  const log = fs.readFileSync(`${file}-wal`);
  const link = newFile();
  fs.symlinkSync(file, link);
  assert.match(await refusal(link), /-wal file.*put the store's file back/);
  assert.deepEqual(fs.readFileSync(`${file}-wal`), log);
});

test("a restore takes the place of a lone -wal file only with --replace", async () => {
  const { file } = await crashAndMoveAside();
  const before = contents(dirname(file));
  const restoring = ["restore", "--store", file, fixtureFile(2)];
  assert.match(await command(1, restoring), /-wal file.*--replace/);
  assert.deepEqual(contents(dirname(file)), before);
  await command(0, [...restoring, "--replace"]);
  assert.deepEqual(fs.readdirSync(dirname(file)), ["games.db"]);
});

test("an empty -wal file is no hindrance to a new store", async () => {
  const file = newFile();
  fs.writeFileSync(`${file}-wal`, "");
  await (await startServer(file)).stop();
});

test("on a quiet server the file soon has every game, and then nothing is written", async () => {
  const file = newFile();
  const server = await startServer(file);
  await Promise.all(times(20, () => server.create()));
  const gamesInFileAlone = () => sql(`file:${file}?immutable=1`, "SELECT count(*) FROM games");
  await until(() => gamesInFileAlone() === "20");
  const timesOfChange = () => [file, `${file}-wal`].map((path) => fs.statSync(path).mtimeMs);
  await sleep(500);
  const before = timesOfChange();
  await sleep(5500);
  assert.deepEqual(timesOfChange(), before);
  await server.stop();
});

test("a directory that is missing or unwritable is refused", async () => {
  assert.match(await refusal(`${scratch()}/missing/games.db`), /No such file or directory/);
  assert.match(await refusal(scratch()), /Is a directory/);
  const directory = scratch();
  fs.copyFileSync(GAME, `${directory}/game`); // where a user other than root can reach it
  fs.chmodSync(directory, 0o555);
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const line = await refusal(`${directory}/games.db`, [], { game: `${directory}/game`, ...user });
  fs.chmodSync(directory, 0o700);
  assert.match(line, /cannot write in the store's directory.*Permission denied/);
  assert.deepEqual(fs.readdirSync(directory), ["game"]);
});

test("a second server waits a little for the first to stop, and then gives up", async () => {
  const file = newFile();
  const first = await startServer(file);
  assert.match(await refusal(file), /in use by another server/);
  const waiting = launchServer(file);
  await sleep(300);
  const game = await first.play(await first.create(), "U");
  await first.stop();
  const second = await whenReady(waiting);
  assert.deepEqual((await second.read(game)).json, game);
  await second.stop();
});

test("a file that others can read is made private", async () => {
  const file = copyOfVersion1();
  fs.chmodSync(file, 0o644);
  const server = await startServer(file);
  await server.create();
  assert.deepEqual(modes(file), [0o600, 0o600, 0o600]);
  await server.stop();
});

test("a store of 0 bytes starts as a new one, with a warning that a new file does not get", async () => {
  const emptied = newFile();
  const absent = newFile();
  fs.writeFileSync(emptied, "");
  for (const file of [emptied, absent]) {
    const server = await startServer(file);
    await server.stop();
    assert.equal(/warning: .*empty.*new secret/.test(server.process.err), file === emptied);
  }
});
