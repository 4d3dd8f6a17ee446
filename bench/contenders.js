// Everything whose speed is measured. $BEFORE names another build of the executable to measure beside
// this one.
import assert from "node:assert/strict";
import { Cluster } from "../tests/support/postgres.js";
import { BUILD, Client } from "../tests/support/server.js";
import { freePort, launch, output, scratch, until } from "../tests/support/tools.js";
import { load, SERVER_CORE, startPinned } from "./measure.js";

const SPREAD_GAMES = 100000;
const SMALL_HEADERS = ["--max-header-size", 8192];

// Bun's own package, whose install script is not needed to run it.
const BUN = `bench/node_modules/@oven/bun-linux-${process.arch === "arm64" ? "aarch64" : "x64"}/bin/bun`;

export const cluster = await Cluster.create();

/** @type {Record<string, () => string>} each gives the location of a new, empty store */
export const stores = {
  memory: () => "memory",
  file: () => `${scratch()}/games.db`,
  PostgreSQL: () => cluster.createDatabase(),
};

/** @param {(port: number) => string[]} command */
async function startOther(command) {
  const client = new Client(await freePort());
  const process = launch([...SERVER_CORE, ...command(client.port)]);
  await until(async () => (await client.get("/")).status > 0);
  return Object.assign(client, { process, stop: () => process.kill("SIGKILL") });
}

/** @param {string[]} file one for SQLite, or none */
export function startPeer(...file) {
  return startOther((port) => [BUN, "bench/bun.js", `${port}`, ...file]);
}

/**
 * Plays a game on a peer, then the same game on the server, and compares every reply.
 * @param {string[]} file one for SQLite, or none
 */
export async function checkPeer(...file) {
  const peer = await startPeer(...file);
  const server = await startPinned("memory");
  const games = [(await peer.send("POST", "/games", { size: 20 })).json];
  const sides = Array(20).fill("U");
  const actions = [];
  for (let [game] = games; !game.success; games.push(game)) {
    if (game.status === "fell") sides[game.steps.length - 1] = "D";
    actions.push(game.status === "fell" ? "R" : sides[game.steps.length]);
    game = await peer.play(game, actions.at(-1));
  }
  const masked = (/** @type {object} */ game) =>
    JSON.stringify({ ...game, preset: undefined }).replace(/\w{32,}|[\d:T-]{19}Z/g, "");
  let game = await server.create(sides.join(""));
  for (const [index, expected] of games.entries()) {
    assert.equal(masked(game), masked(expected));
    game = await server.play(game, actions[index] ?? "");
  }
  await Promise.all([peer.stop(), server.stop()]);
  // The peer has been killed, so this shows that it had stored what it answered.
  for (const path of file) {
    assert.equal(
      output("sqlite3", [path, "SELECT status, version FROM games"]),
      `won|${game.version}`,
    );
  }
}

/** A short run, which gives the floor the length of its reply. */
export async function sampleReplies() {
  const server = await startPinned("memory");
  const { bytes, requests, created } = await load(server, 64, 1);
  await server.stop();
  return { replyLength: Math.round(bytes / requests), gameLength: Math.round(requests / created) };
}

async function startFloor() {
  const { replyLength } = await sampleReplies();
  return startOther((port) => [`${BUILD}/bench/floor`, `${port}`, `${replyLength}`]);
}

async function startSpread() {
  const url = stores.PostgreSQL();
  const server = await startPinned(url);
  cluster.sql(
    `INSERT INTO bridge_games
    SELECT rpad(lpad(to_hex(n * 2654435761 % 4294967296), 8, '0'), 32, '0')::uuid, 'playing', 0, 1,
      0, extract(epoch FROM now()) + 86400, md5(n::text), repeat('U', 20), false
    FROM generate_series(1, ${SPREAD_GAMES}) n; ANALYZE bridge_games`,
    url,
  );
  // A game that has had twenty moves is won, and would refuse the next.
  const beforeTurn = () =>
    cluster.sql("UPDATE bridge_games SET stepped = 0, version = 0 WHERE stepped > 10", url);
  return Object.assign(server, { beforeTurn });
}

/**
 * @typedef {object} Contender
 * @property {() => Promise<any>} start
 * @property {string[]} [script] for wrk, if it is not the usual one
 * @property {boolean} [playsAlone] it is measured with a lone player too
 */

/** @type {Record<string, Contender>} */
export const contenders = {
  floor: { start: startFloor, script: ["players", "floor"] },
  Bun: { start: () => startPeer() },
  "Bun with SQLite": { start: () => startPeer(stores.file()) },
  memory: { start: () => startPinned("memory"), playsAlone: true },
  "memory again": { start: () => startPinned("memory") },
  "memory, 8 KiB": { start: () => startPinned("memory", SMALL_HEADERS) },
  "memory, a million games": {
    start: () => startPinned("memory", ["--ttl", 1e8, "--max-games", 2e6], { games: 1e6 }),
  },
  file: { start: () => startPinned(stores.file()), playsAlone: true },
  "file, 8 KiB": { start: () => startPinned(stores.file(), SMALL_HEADERS) },
  PostgreSQL: { start: () => startPinned(stores.PostgreSQL()), playsAlone: true },
  "PostgreSQL, spread": { start: startSpread, script: ["spread", `${SPREAD_GAMES}`] },
};

if (process.env.BEFORE) {
  for (const [name, location] of Object.entries(stores)) {
    const start = () => startPinned(location(), [], { game: process.env.BEFORE });
    contenders[`${name} before`] = { start, playsAlone: true };
  }
}
