// What 8,000 waiting watchers cost the players, and how soon they hear. Arguments choose stores.
import { once } from "node:events";
import { sleep, times, until } from "../tests/support/tools.js";
import { cluster, stores } from "./contenders.js";
import { load, percentile, printTable, resident, spread, startPinned } from "./measure.js";

const WATCHERS = 8000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => Promise<T>} make
 */
async function inBatches(count, make) {
  const made = [];
  while (made.length < count) {
    const start = made.length;
    made.push(...(await Promise.all(times(Math.min(200, count - start), (n) => make(start + n)))));
  }
  return made;
}

async function transactionsASecond() {
  const total = () => Number(cluster.sql("SELECT sum(xact_commit) FROM pg_stat_database"));
  await sleep(11000); // an idle backend publishes its counts up to 10 seconds late
  const before = total();
  await sleep(5000);
  return (total() - before - 2) / 5; // less the two of asking
}

/**
 * One round: the players alone, then beside the watchers, then alone again.
 * @param {string} store
 * @param {number} gameCount
 * @param {number} headerSize
 * @param {boolean} countsQueries
 */
async function round(store, gameCount, headerSize, countsQueries) {
  const server = await startPinned(stores[store](), ["--max-header-size", headerSize]);
  const games = await inBatches(gameCount, () => server.create());
  const paths = await inBatches(gameCount, (n) => server.watchPath(games[n]));
  const rate = async () => (await load(server, 256, 2)).rate;
  await load(server, 256, 1);
  const before = await rate();
  const bytesBefore = resident(server);
  // As a real watcher does, each reads the game first, which makes its connection's pool resident.
  const sockets = await inBatches(WATCHERS, async (n) => {
    const request = (query = "") =>
      `GET ${paths[n % gameCount]}${query} HTTP/1.1\r\nHost: a\r\n\r\n`;
    const socket = (await server.socket(request())).ref();
    await until(() => socket.received.endsWith("}\n"));
    socket.write(request("?after=0"));
    return socket;
  });
  await until(async () => (await server.metric("bridge_http_connections")) > WATCHERS);
  await sleep(300);
  const bytes = (resident(server) - bytesBefore) / WATCHERS;
  const beside = await rate();
  const queries = countsQueries ? await transactionsASecond() : undefined;

  const heard = sockets.filter((_, n) => n % gameCount === 0).map((socket) => once(socket, "data"));
  const movedAt = performance.now();
  await Promise.all([server.play(games[0], "U"), ...heard]);
  const delay = performance.now() - movedAt;

  await inBatches(gameCount - 1, (n) => server.play(games[n + 1], "U"));
  for (const socket of sockets) socket.resetAndDestroy();
  await until(async () => (await server.metric("bridge_http_connections")) < 500);
  const after = await rate();
  await server.stop();
  return { share: (2 * beside) / (before + after), delay, bytes, queries };
}

const rows = [];
for (const store of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stores)) {
  for (const [gameCount, headerSize] of [
    [1, 32768],
    [WATCHERS, 8192],
  ]) {
    const seen = [];
    while (seen.length < ROUNDS) {
      seen.push(
        await round(store, gameCount, headerSize, store === "PostgreSQL" && seen.length === 0),
      );
    }
    const all = (/** @type {string} */ figure) => seen.map((result) => result[figure]);
    rows.push([
      store,
      gameCount.toLocaleString("en"),
      headerSize,
      spread(all("share"), 2),
      spread(all("delay"), 0),
      (percentile(all("bytes")) / 1000).toFixed(1),
      seen[0].queries?.toFixed(1) ?? "",
    ]);
  }
}
printTable(
  [
    "store",
    "games watched",
    "--max-header-size",
    "players' throughput, as a share",
    "ms from a move to its last watcher",
    "kB a watcher",
    "database transactions a second",
  ],
  rows,
);
