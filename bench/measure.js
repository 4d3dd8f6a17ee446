// Putting load on a server, and reading off what it cost.
import assert from "node:assert/strict";
import { closeSync, fdatasyncSync, openSync, readFileSync, writeSync } from "node:fs";
import { BUILD, startServer } from "../tests/support/server.js";
import { cpuSeconds, launch, scratch, times } from "../tests/support/tools.js";

/** @typedef {{port: number, process: {pid: number}}} Server */

export const SERVER_CORE = ["taskset", "-c", "0"];
export const LOAD_CORE = ["taskset", "-c", "1"];

/**
 * @param {string[]} command
 * @param {number} seconds how long it is meant to take
 * @returns {Promise<string>} its output
 */
export async function run(command, seconds) {
  const process = launch(command);
  assert.equal(await process.wait(seconds + 30), 0, process.err);
  return process.out;
}

/**
 * Runs wrk, and fails on any wrong reply.
 * @param {Server} server
 * @param {number} connections
 * @param {number} seconds
 * @param {string[]} [script] its name in this folder, and its argument
 */
export async function load(server, connections, seconds, [script, mode] = ["players", "real"]) {
  const wrk = [
    "wrk",
    "-t1",
    "-T10",
    `-c${connections}`,
    `-d${seconds}`,
    "-s",
    `bench/${script}.lua`,
  ];
  const before = cpuSeconds(server.process.pid);
  const out = await run([...LOAD_CORE, ...wrk, `http://127.0.0.1:${server.port}`, mode], seconds);
  const seen = JSON.parse(out.slice(out.indexOf("{")));
  assert.ok(seen.wrong === 0 && seen.requests > 0, out);
  const after = cpuSeconds(server.process.pid);
  const user = ((after.user - before.user) * 1e6) / seen.requests;
  const system = ((after.system - before.system) * 1e6) / seen.requests;
  return { ...seen, rate: seen.requests / seen.seconds, user, system };
}

/**
 * The server on its core, with the rate limit at work but out of reach.
 * @param {string} store
 * @param {(string | number)[]} [flags]
 * @param {{games?: number, game?: string}} [options] games to fill it with, or another executable
 */
export function startPinned(store, flags = [], { games, game } = {}) {
  const filled = games ? { game: `${BUILD}/bench/bridge-game-filled`, env: { FILL: games } } : {};
  return startServer(store, ["--create-rate", 2e9, ...flags], {
    under: SERVER_CORE,
    game,
    ...filled,
  });
}

/**
 * @param {Server} server
 * @returns {number} in bytes
 */
export function resident({ process }) {
  return (
    1024 * Number(readFileSync(`/proc/${process.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1])
  );
}

/** The disk's mean time to overwrite a page and sync it, which bounds the file store. */
export function syncMicroseconds() {
  const file = openSync(`${scratch()}/page`, "w");
  const started = performance.now();
  times(500, () => {
    writeSync(file, Buffer.alloc(4096), 0, 4096, 0);
    fdatasyncSync(file);
  });
  closeSync(file);
  return ((performance.now() - started) * 1000) / 500;
}

/**
 * @param {number[]} values
 * @param {number} [share] 0.5 is the median
 */
export function percentile(values, share = 0.5) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

/**
 * @param {number[]} figures the middle one, then a low one and a high one
 * @param {number} digits after the point
 */
function withRange(figures, digits) {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const [middle, low, high] = figures.map((figure) => figure.toLocaleString("en", format));
  return `${middle} (${low}–${high})`;
}

/**
 * The median, with the least and the most, for a few values.
 * @param {number[]} values
 * @param {number} digits after the point
 */
export function spread(values, digits) {
  return withRange([percentile(values), Math.min(...values), Math.max(...values)], digits);
}

/**
 * The median, with the first and third quartiles.
 * @param {number[]} values
 * @param {number} digits after the point
 */
export function quartiles(values, digits) {
  return withRange(
    [0.5, 0.25, 0.75].map((share) => percentile(values, share)),
    digits,
  );
}

/**
 * Prints a Markdown table.
 * @param {string[]} head
 * @param {unknown[][]} rows
 */
export function printTable(head, rows) {
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`);
  console.log(lines.join(""));
}

/** @param {number} bytes */
export const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
