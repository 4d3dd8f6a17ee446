// The speed tables of docs/performance.md. Arguments, if any, choose contenders. $ROUNDS and
// $CONNECTIONS, a list with commas, change the plan.
import { sleep } from "../tests/support/tools.js";
import { checkPeer, contenders, gameLength, replyLength, startPeer, stores } from "./contenders.js";
import * as measure from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const CONNECTIONS = (process.env.CONNECTIONS ?? "1,256").split(",").map(Number);

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(contenders);
await checkPeer();
const results = [];
const syncs = [];
for (let round = 1; round <= ROUNDS; round++) {
  syncs.push(measure.syncMicroseconds());
  for (const connections of CONNECTIONS) {
    // A lone player is measured on the stores only.
    const names = chosen.filter((name) => connections > 1 || name.replace(" before", "") in stores);
    for (const name of round % 2 ? names : names.toReversed()) {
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
  values.length > 0 && values.every(Number.isFinite) ? measure.spread(values, digits) : "";

const ratios = [
  ["file", "Bun", "rate"],
  ["file", "memory", "rate"],
  ["memory", "Bun", "rate"],
  ["floor", "memory", "cpu"],
  ["PostgreSQL", "file", "rate"],
  ["1,000,000 games", "10,000 games", "rate"],
  ...Object.keys(stores).map((name) => [name, `${name} before`, "rate"]),
];
const most = Math.max(...CONNECTIONS);
measure.printTable(
  ["ratio", "of", `at ${most} connections`],
  ratios
    .filter(([a, b]) => chosen.includes(a) && chosen.includes(b))
    .map(([a, b, figure]) => [
      `${a} to ${b}`,
      figure === "cpu" ? "CPU time a request" : "requests a second",
      cell(
        series(a, most, figure).map((value, round) => value / series(b, most, figure)[round]),
        2,
      ),
    ]),
);

const digitsOf = { rate: 0, cpu: 1, p50: 0, p99: 0, perCommit: 0 };
measure.printTable(
  [
    "contender",
    "connections",
    "requests a second",
    "CPU µs a request",
    "median µs",
    "p99 µs",
    "changes a commit",
  ],
  CONNECTIONS.toReversed().flatMap((c) =>
    chosen
      .filter((name) => series(name, c, "rate").length > 0)
      .map((name) => [
        name,
        c,
        ...Object.entries(digitsOf).map(([figure, digits]) =>
          cell(series(name, c, figure), digits),
        ),
      ]),
  ),
);

/** @param {Promise<any>} starting a server */
async function residentAtRest(starting) {
  const server = await starting;
  await sleep(2000);
  const bytes = measure.resident(server);
  await server.stop();
  return bytes;
}

const idle = await residentAtRest(measure.startPinned(stores.file()));
const idlePeer = await residentAtRest(startPeer());
const empty = await residentAtRest(measure.startPinned("memory"));
const full = await residentAtRest(measure.startPinned("memory", [], { games: 1e6 }));
console.log(`Each of 1,000,000 games takes ${((full - empty) / 1e6).toFixed(1)} resident bytes.`);
console.log(`Idle: ${measure.megabytes(idle)} MB, and Bun ${measure.megabytes(idlePeer)} MB.`);
console.log(
  `A game is ${gameLength} requests on average, and a reply's body ${replyLength} bytes.`,
);
console.log(`One page written and synced takes ${cell(syncs, 0)} µs.`);
