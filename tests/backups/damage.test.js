// Backup and restore of a file that has one wrong bit. Exit status 0 must mean that the result opens,
// and has every game that the source had.
// Needs: sqlite3
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import test from "node:test";
import { command, contentsOf, sqlite, storeOf } from "../support/archives.js";
import { fixtureFile } from "../support/fixtures.js";
import { launchGame, startServer } from "../support/server.js";
import { scratch, seeded, times } from "../support/tools.js";

const GAMES = 1000;
const PAGE_SIZE = 4096;
const FILE_HEADER_SIZE = 100;
const PAGE_HEADER_SIZE = 12;
const FLIPS = Number(process.env.ROUNDS ?? 200);

const goodFile = `${await storeOf(GAMES)}/bridge-games.db`;
const good = fs.readFileSync(goodFile);
const gamesIn = (file) => sqlite(file, "SELECT hex(id), bridge, version FROM games ORDER BY id");
const goodGames = gamesIn(goodFile);

function damagedFile(offset, mask) {
  const file = `${scratch()}/damaged.db`;
  const bytes = Buffer.from(good);
  bytes[offset] ^= mask;
  fs.writeFileSync(file, bytes);
  return file;
}

async function assertWhole(file, about) {
  assert.equal(gamesIn(file), goodGames, about);
  const server = await startServer(file);
  assert.equal(await server.metric("bridge_games_live"), GAMES, about);
  await server.stop();
}

test("a store that has lost cells of its first tree page is not backed up", async () => {
  const cellCount = PAGE_SIZE + 4;
  const store = damagedFile(cellCount, good[cellCount] ^ 7);
  const line = await command(1, ["backup", "--store", store, `${store}.copy`]);
  assert.match(line, /is damaged/);
  assert.deepEqual(fs.readdirSync(dirname(store)), ["damaged.db"]);
});

test("a backup whose table would be left out of the copy replaces nothing", async () => {
  const backup = damagedFile(good.indexOf("CREATE TABLE games"), 0x20);
  const store = fixtureFile(2);
  const before = contentsOf(dirname(store));
  const line = await command(1, ["restore", "--store", store, "--replace", backup]);
  assert.match(line, /cannot copy the store .*damaged.db/);
  assert.deepEqual(contentsOf(dirname(store)), before);
});

/** Returns as many offsets in the pages' headers as in the schema. */
function randomOffsets(random) {
  const schemaStart = good.readUInt16BE(FILE_HEADER_SIZE + 5);
  function inHeader() {
    // The second page is the root of the games, and so has the most to lose.
    const page = random(2) === 0 ? 1 : random(good.length / PAGE_SIZE);
    if (page === 0) return random(FILE_HEADER_SIZE + PAGE_HEADER_SIZE);
    return page * PAGE_SIZE + random(PAGE_HEADER_SIZE);
  }
  const inSchema = () => schemaStart + random(PAGE_SIZE - schemaStart);
  return [...times(FLIPS / 2, inHeader), ...times(FLIPS / 2, inSchema)];
}

test("whichever bit is flipped, a copy is whole, or else nothing has changed", async () => {
  const random = seeded(37);
  const statuses = new Set();
  for (const offset of randomOffsets(random)) {
    const mask = 1 << random(8);
    const about = `bit ${mask} of byte ${offset}`;
    const source = damagedFile(offset, mask);

    const backedUp = await launchGame(["backup", "--store", source, `${source}.copy`]).wait();
    if (backedUp === 0) await assertWhole(`${source}.copy`, about);
    else assert.deepEqual(fs.readdirSync(dirname(source)), ["damaged.db"], about);

    const store = fixtureFile(2);
    const before = contentsOf(dirname(store));
    const restored = await launchGame(["restore", "--store", store, "--replace", source]).wait();
    if (restored === 0) await assertWhole(store, about);
    else assert.deepEqual(contentsOf(dirname(store)), before, about);
    statuses.add(backedUp).add(restored);
  }
  assert.deepEqual([...statuses].sort(), [0, 1]);
});
