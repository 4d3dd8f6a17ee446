// Everything whose speed is measured. Each contender starts afresh, is warmed up, and is measured.
// $BEFORE names another build of the executable to measure beside this one.
import assert from "node:assert/strict";
import { Cluster } from "../tests/support/postgres.js";
import { BUILD, Client } from "../tests/support/server.js";
import { freePort, launch, scratch, until } from "../tests/support/tools.js";
import { load, SERVER_CORE, startPinned } from "./measure.js";

// Many short rounds, so that both sides of a ratio see the machine in the same mood.
const [WARM_UP, SECONDS] = [1, 2];
const SPREAD_GAMES = 100000;

/** @param {(port: number) => string[]} command */
async function startOther(command) {
  const client = new Client(await freePort());
  const process = launch([...SERVER_CORE, ...command(client.port)]);
  await until(async () => (await client.get("/")).status > 0);
  return Object.assign(client, { process, stop: () => process.kill("SIGKILL") });
}

/**
 * @param {Promise<any>} starting a server
 * @param {number} connections
 * @param {string[]} [script]
 */
async function contend(starting, connections, script) {
  const server = await starting;
  await load(server, connections, WARM_UP, script);
  const result = await load(server, connections, SECONDS, script);
  const changes = await server.metric("bridge_store_changes_total");
  const commits = await server.metric("bridge_store_commits_total");
  await server.stop();
  return { ...result, perCommit: changes / commits };
}

// The floor and the full stores are shaped after a first run: its replies, and its new games.
const sample = await contend(startPinned("memory"), 64);
export const replyLength = Math.round(sample.bytes / sample.requests);
export const gameLength = Math.round(sample.requests / sample.created);
export const cluster = await Cluster.create();

// Bun's own package, whose install script is not needed to run it.
const BUN = `bench/node_modules/@oven/bun-linux-${process.arch === "arm64" ? "aarch64" : "x64"}/bin/bun`;
export const startPeer = () => startOther((port) => [BUN, "bench/bun.js", `${port}`]);

/** Plays a game on the peer, then the same game on the server, and compares every reply. */
export async function checkPeer() {
  const [peer, server] = [await startPeer(), await startPinned("memory")];
  const games = [(await peer.send("POST", "/games", { size: 20 })).json];
  const [sides, actions] = [Array(20).fill("U"), []];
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
}

async function startWarmPeer() {
  const server = await startPeer();
  await load(server, 64, 2); // for its JIT
  return server;
}

/**
 * As many games expire each second as the load creates, so their number holds.
 * @param {number} games
 */
function startSteady(games) {
  const ttl = Math.round(games / (sample.created / sample.seconds));
  return startPinned("memory", ["--ttl", ttl, "--max-games", 2e6], { games });
}

/** @type {Record<string, () => string>} each gives the location of an empty store */
export const stores = {
  memory: () => "memory",
  file: () => `${scratch()}/games.db`,
  PostgreSQL: () => {
    cluster.sql("DROP TABLE IF EXISTS bridge_games, bridge_format; CHECKPOINT");
    return cluster.url;
  },
};

async function startSpread() {
  const server = await startPinned(stores.PostgreSQL());
  cluster.sql(`INSERT INTO bridge_games
    SELECT rpad(lpad(to_hex(n * 2654435761 % 4294967296), 8, '0'), 32, '0')::uuid, 'playing', 0, 1,
      0, extract(epoch FROM now()) + 3600, md5(n::text), repeat('U', 20), false
    FROM generate_series(1, ${SPREAD_GAMES}) n; ANALYZE bridge_games`);
  return server;
}

/** @type {Record<string, (connections: number) => Promise<Record<string, number>>>} */
export const contenders = {
  floor: (c) =>
    contend(
      startOther((port) => [`${BUILD}/bench/floor`, `${port}`, `${replyLength}`]),
      c,
      ["players", "floor"],
    ),
  Bun: (c) => contend(startWarmPeer(), c),
};
for (const [name, location] of Object.entries(stores)) {
  contenders[name] = (c) => contend(startPinned(location()), c);
  const game = process.env.BEFORE;
  if (game) contenders[`${name} before`] = (c) => contend(startPinned(location(), [], { game }), c);
}
contenders["PostgreSQL spread"] = (c) => contend(startSpread(), c, ["spread", `${SPREAD_GAMES}`]);
contenders["10,000 games"] = (c) => contend(startSteady(1e4), c);
contenders["1,000,000 games"] = (c) => contend(startSteady(1e6), c);
