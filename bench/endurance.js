// A large restart, a crowd of useless connections, and a long run. Arguments choose among them.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { scratch, times, until } from "../tests/support/tools.js";
import {
  load,
  megabytes,
  percentile,
  printTable,
  resident,
  spread,
  startPinned,
} from "./measure.js";

async function restart() {
  const rows = [];
  for (const games of [1e6, 1e7]) {
    const file = `${scratch()}/games.db`;
    await (await startPinned(file, ["--ttl", 1e9, "--max-games", games], { games })).stop();
    const seconds = [];
    const bytes = [];
    while (seconds.length < 3) {
      const started = performance.now();
      const server = await startPinned(file);
      seconds.push((performance.now() - started) / 1000);
      bytes.push(resident(server));
      // Their expiries are spread evenly, so the first few may have passed.
      assert.ok((await server.metric("bridge_games_live")) > games - 100, server.process.err);
      await server.stop();
    }
    const sizes = [percentile(bytes), statSync(file).size].map(megabytes);
    rows.push([games.toLocaleString("en"), spread(seconds, 2), ...sizes]);
  }
  printTable(["stored games", "seconds until ready", "resident MB", "file MB"], rows);
}

/**
 * One player's moves, one at a time, for five seconds.
 * @param {any} server
 */
async function latencies(server) {
  const microseconds = [];
  for (const end = Date.now() + 5000; Date.now() < end; ) {
    for (let game = await server.create("U".repeat(20)); !game.success; ) {
      const started = performance.now();
      game = await server.play(game, "U");
      microseconds.push((performance.now() - started) * 1000);
    }
  }
  const figures = [0.5, 0.99].map((share) => Math.round(percentile(microseconds, share)));
  return [...figures, megabytes(resident(server))];
}

async function crowd() {
  const server = await startPinned(`${scratch()}/games.db`);
  await latencies(server); // to warm the client up
  const quiet = await latencies(server);
  const sockets = [];
  while (sockets.length < 11000) {
    const start = sockets.length < 1000 ? "GET /healthz HTTP/1.1\r\nX-Slow: " : "";
    sockets.push(...(await Promise.all(times(500, () => server.socket(start)))));
  }
  let next = 0;
  const trickle = setInterval(() => times(10, () => sockets[next++ % 1000].write("a")), 10);
  await until(async () => (await server.metric("bridge_http_connections")) > 11000);
  const crowded = await latencies(server);
  assert.ok((await server.metric("bridge_http_connections")) > 11000);
  clearInterval(trickle);
  await server.stop();
  printTable(
    ["other connections", "median µs", "p99 µs", "resident MB"],
    [
      ["none", ...quiet],
      ["10,000 idle and 1,000 trickling", ...crowded],
    ],
  );
}

async function soak() {
  const millions = [1, 2, 3];
  const rows = [];
  for (const [name, store] of Object.entries({ memory: "memory", file: `${scratch()}/games.db` })) {
    const server = await startPinned(store, ["--ttl", 5]);
    const row = [name];
    let requests = 0;
    let created = 0;
    for (const million of millions) {
      while (requests < million * 1e6) {
        const seen = await load(server, 64, 2);
        requests += seen.requests;
        created += seen.created;
      }
      row.push(megabytes(resident(server)));
    }
    rows.push([
      ...row,
      (created - (await server.metric("bridge_games_live"))).toLocaleString("en"),
    ]);
    await server.stop();
  }
  printTable(["resident MB after", ...millions.map((m) => `${m} million`), "games expired"], rows);
}

const parts = { restart, crowd, soak };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  await parts[name]();
}
