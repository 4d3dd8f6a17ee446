// The tables of docs/performance.md. Arguments, if any, choose contenders.
import assert from "node:assert/strict";
import { Cluster } from "../tests/support/postgres.js";
import { BUILD, Client } from "../tests/support/server.js";
import { freePort, launch, scratch, sleep, until } from "../tests/support/tools.js";
import * as measure from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 11);
// Many short rounds, so that both sides of a ratio see the machine in the same mood.
const [WARM_UP, SECONDS] = [1, 2];
const CONNECTIONS = [64, 256];

/** @param {(port: number) => string[]} command */
async function startBaseline(command) {
  const client = new Client(await freePort());
  const process = launch([...measure.SERVER_CORE, ...command(client.port)]);
  await until(async () => (await client.get("/")).status > 0);
  return Object.assign(client, { process, stop: () => process.kill("SIGKILL") });
}

const startFastify = () => startBaseline((port) => ["node", "bench/fastify.js", `${port}`]);

async function startWarmFastify() {
  const server = await startFastify();
  await measure.load(server, 64, 2); // for its JIT
  return server;
}

/**
 * @param {Promise<any>} starting a server
 * @param {number} connections
 * @param {string} [mode]
 */
async function contend(starting, connections, mode) {
  const server = await starting;
  await measure.load(server, connections, WARM_UP, mode);
  const result = await measure.load(server, connections, SECONDS, mode);
  const [changes, commits, live] = await Promise.all(
    ["store_changes_total", "store_commits_total", "games_live"].map((name) =>
      server.metric(`bridge_${name}`),
    ),
  );
  await server.stop();
  return { ...result, perCommit: changes / commits, live };
}

// The baselines are shaped after a first run: its reply length, and its pace of new games.
const sample = await contend(measure.startPinned("memory"), 64);
const replyLength = Math.round(sample.bytes / sample.requests);
const turns = Math.round(sample.requests / sample.created) - 1;
const cluster = await Cluster.create();

/**
 * As many games expire each second as the load creates, so their number holds.
 * @param {number} games
 */
function startSteady(games) {
  const ttl = Math.round(games / (sample.created / sample.seconds));
  return measure.startPinned("memory", ["--ttl", ttl, "--max-games", 2e6], games);
}

function startOnPostgres() {
  cluster.sql("DROP TABLE IF EXISTS bridge_games, bridge_format");
  return measure.startPinned(cluster.url);
}

async function pgbench() {
  await (await startOnPostgres()).stop();
  const flags = [
    "-nM",
    "extended",
    "-c8",
    "-Dturn=0",
    `-Dturns=${turns}`,
    "-f",
    "bench/pgbench.sql",
  ];
  await measure.run(["pgbench", ...flags, `-T${WARM_UP}`, cluster.url], WARM_UP);
  const out = await measure.run(["pgbench", ...flags, `-T${SECONDS}`, cluster.url], SECONDS);
  assert.match(out, /failed transactions: 0/);
  return { rate: Number(out.match(/tps = ([\d.]+)/)[1]) };
}

/** @type {Record<string, (connections: number) => Promise<Record<string, number>>>} */
const contenders = {
  floor: (c) =>
    contend(
      startBaseline((port) => [`${BUILD}/bench/floor`, `${port}`, `${replyLength}`]),
      c,
      "floor",
    ),
  memory: (c) => contend(measure.startPinned("memory"), c),
  file: (c) => contend(measure.startPinned(`${scratch()}/games.db`), c),
  Fastify: (c) => contend(startWarmFastify(), c),
  "10,000 games": (c) => contend(startSteady(1e4), c),
  "1,000,000 games": (c) => contend(startSteady(1e6), c),
  PostgreSQL: (c) => contend(startOnPostgres(), c),
  pgbench,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(contenders);
const results = [];
const syncs = [];
for (let round = 1; round <= ROUNDS; round++) {
  syncs.push(measure.syncMicroseconds());
  for (const connections of CONNECTIONS) {
    for (const name of round % 2 ? chosen : chosen.toReversed()) {
      console.error(`round ${round}, ${connections} connections: ${name}`);
      results.push({ name, connections, ...(await contenders[name](connections)) });
    }
  }
}

/** @type {(name: string, connections: number, figure: string) => number[]} one for each round */
const series = (name, connections, figure) =>
  results.filter((r) => r.name === name && r.connections === connections).map((r) => r[figure]);

/** @type {(values: number[], digits: number) => string} */
const cell = (values, digits) =>
  values.every(Number.isFinite) ? measure.spread(values, digits) : "";

measure.printTable(
  [
    "contender",
    "connections",
    "requests a second",
    "CPU µs a request",
    "p99 µs",
    "changes a commit",
  ],
  chosen.flatMap((name) =>
    CONNECTIONS.map((c) => [
      name,
      c,
      ...Object.entries({ rate: 0, cpu: 1, p99: 0, perCommit: 0 }).map(([figure, digits]) =>
        cell(series(name, c, figure), digits),
      ),
    ]),
  ),
);

const ratios = [
  ["memory", "floor", "rate", "at least 0.85"],
  ["floor", "memory", "cpu", ""],
  ["memory", "Fastify", "rate", "at least 2.5"],
  ["Fastify", "memory", "cpu", ""],
  ["file", "memory", "rate", "at least 0.4"],
  ["PostgreSQL", "pgbench", "rate", "at least 0.7"],
  ["1,000,000 games", "10,000 games", "rate", "at least 0.9"],
  ["1,000,000 games", "10,000 games", "p99", "at most 2"],
];
const figures = { rate: "requests a second", cpu: "CPU a request", p99: "p99 latency" };
measure.printTable(
  ["ratio", "of", "target", ...CONNECTIONS.map((c) => `${c} connections`)],
  ratios
    .filter(([a, b]) => chosen.includes(a) && chosen.includes(b))
    .map(([a, b, figure, target]) => [
      `${a} / ${b}`,
      figures[figure],
      target,
      ...CONNECTIONS.map((c) =>
        cell(
          series(a, c, figure).map((value, round) => value / series(b, c, figure)[round]),
          2,
        ),
      ),
    ]),
);

/** @param {Promise<any>} starting a server */
async function residentAtRest(starting) {
  const server = await starting;
  await sleep(2000);
  const bytes = measure.resident(server);
  await server.stop();
  return bytes;
}

const idle = await residentAtRest(measure.startPinned(`${scratch()}/games.db`));
const idleFastify = await residentAtRest(startFastify());
const empty = await residentAtRest(measure.startPinned("memory"));
const full = await residentAtRest(measure.startPinned("memory", [], 1e6));
const megabytes = [idle, idleFastify].map((bytes) => `${(bytes / 1e6).toFixed(1)} MB`);
measure.printTable(
  ["resident memory", "target", "measured"],
  [
    [
      "for each of 1,000,000 games",
      "at most 128 bytes",
      `${Math.round((full - empty) / 1e6)} bytes`,
    ],
    [
      "idle, against Fastify",
      "at most 0.2",
      `${(idle / idleFastify).toFixed(2)} (${megabytes.join(" / ")})`,
    ],
  ],
);
console.log(`A game is ${turns + 1} requests on average, and a reply's body ${replyLength} bytes.`);
console.log(`One page written and synced takes ${cell(syncs, 0)} µs.`);
for (const name of chosen.filter((contender) => contender.endsWith("games"))) {
  console.log(`Live at the end of "${name}": ${cell(series(name, 64, "live"), 0)}.`);
}
