// The time and the memory that backup and restore take for a million games, in each direction.
import assert from "node:assert/strict";
import { GAME } from "../tests/support/server.js";
import { launch } from "../tests/support/tools.js";
import { stores } from "./contenders.js";
import { megabytes, printTable, startPinned } from "./measure.js";

const GAMES = 1e6;

/**
 * @param {string} title
 * @param {string[]} args
 */
async function measure(title, ...args) {
  const command = launch(["time", "--format", "%e %M", GAME, ...args]);
  assert.equal(await command.wait(300), 0, command.err);
  assert.match(command.err, RegExp(` ${GAMES} games `));
  const [seconds, kibibytes] = command.err.trim().split("\n").at(-1).split(" ");
  return [title, Number(seconds).toFixed(1), megabytes(1024 * kibibytes)];
}

const file = stores.file();
const database = stores.PostgreSQL();
const fromFile = stores.file();
const fromDatabase = stores.file();
const server = await startPinned(file, ["--ttl", 1e9], { games: GAMES });
const rows = [await measure("back up a file", "backup", "--store", file, fromFile)];
await server.stop();
rows.push(await measure("restore to a file", "restore", "--store", file, "--replace", fromFile));
rows.push(await measure("restore to PostgreSQL", "restore", "--store", database, fromFile));
rows.push(await measure("back up PostgreSQL", "backup", "--store", database, fromDatabase));
printTable(["a million games", "seconds", "peak resident MB"], rows);
