// The time and the memory that backup and restore take for a million games, in each direction.
// $BEFORE names another build of the executable to measure beside this one.
import assert from "node:assert/strict";
import { GAME } from "../tests/support/server.js";
import { launch } from "../tests/support/tools.js";
import { stores } from "./contenders.js";
import { megabytes, percentile, printTable, spread, startPinned } from "./measure.js";

/** @typedef {{seconds: number, bytes: number}} Cost */

const GAMES = 1e6;
const ROUNDS = 3;

/**
 * @param {string} game the executable
 * @param {string[]} args
 * @returns {Promise<Cost>}
 */
async function measure(game, ...args) {
  const command = launch(["time", "--format", "%e %M", game, ...args]);
  assert.equal(await command.wait(300), 0, command.err);
  assert.match(command.err, RegExp(` ${GAMES} games `));
  const [seconds, kibibytes] = command.err.trim().split("\n").at(-1).split(" ");
  return { seconds: Number(seconds), bytes: 1024 * Number(kibibytes) };
}

/**
 * @param {string} game the executable
 * @param {string} served the file of a running server
 * @returns {Promise<Record<string, Cost>>}
 */
async function measureRound(game, served) {
  const backup = stores.file();
  const database = stores.PostgreSQL();
  return {
    "back up a file": await measure(game, "backup", "--store", served, backup),
    "restore to a file": await measure(game, "restore", "--store", stores.file(), backup),
    "restore to PostgreSQL": await measure(game, "restore", "--store", database, backup),
    "back up PostgreSQL": await measure(game, "backup", "--store", database, stores.file()),
  };
}

const served = stores.file();
const server = await startPinned(served, ["--ttl", 1e9], { games: GAMES });
const now = [];
const before = [];
for (let round = 0; round < ROUNDS; round++) {
  now.push(await measureRound(GAME, served));
  if (process.env.BEFORE) before.push(await measureRound(process.env.BEFORE, served));
}
await server.stop();

const rows = [];
for (const title of Object.keys(now[0])) {
  const seconds = now.map((costs) => costs[title].seconds);
  const bytes = percentile(now.map((costs) => costs[title].bytes));
  const shares = before.map((costs, round) => seconds[round] / costs[title].seconds);
  const share = shares.length > 0 ? spread(shares, 2) : "";
  rows.push([title, spread(seconds, 1), megabytes(bytes), share]);
}
printTable(["a million games", "seconds", "peak resident MB", "share of before"], rows);
