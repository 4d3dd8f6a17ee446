// The instructions that a request takes, by callgrind. Unlike a time, this count does not depend on what
// else the machine is doing, so it can judge a small change. It leaves the kernel out. $BEFORE names
// another build to count, and $PROFILES a folder in which to keep callgrind's files.
import { readFileSync } from "node:fs";
import { GAME, startServer } from "../tests/support/server.js";
import { output, scratch, times } from "../tests/support/tools.js";
import { printTable } from "./measure.js";

const PLAYERS = 64;
const BRIDGE = "UDDUDUUDUDD";

/** A player who guesses U on each new tile falls once on each D. */
function actionsAcross() {
  const falls = [...BRIDGE].map((side, tile) => (side === "D" ? `${BRIDGE.slice(0, tile)}UR` : ""));
  return falls.join("") + BRIDGE;
}

/**
 * @param {string} game the executable
 * @param {string} store
 * @param {string} profile
 */
async function count(game, store, profile) {
  // Above this size the C library would clear memory with one instruction, which callgrind counts for
  // each byte.
  const env = { GLIBC_TUNABLES: "glibc.cpu.x86_rep_stosb_threshold=1000000" };
  const under = ["valgrind", "--tool=callgrind", `--callgrind-out-file=${profile}`];
  const server = await startServer(store, ["--threads", 1], { game, under, env });
  const actions = actionsAcross();
  const playAll = () =>
    Promise.all(times(PLAYERS, async () => server.play(await server.create(BRIDGE), actions)));
  await playAll();
  output("callgrind_control", ["--zero", `${server.process.pid}`]);
  await playAll();
  output("callgrind_control", ["--dump", `${server.process.pid}`]);
  await server.stop();
  const total = Number(readFileSync(`${profile}.1`, "utf8").match(/^summary: (\d+)/m)[1]);
  return Math.round(total / (PLAYERS * (actions.length + 1))).toLocaleString("en");
}

const folder = process.env.PROFILES ?? scratch();
const builds = process.env.BEFORE ? { this: GAME, before: process.env.BEFORE } : { this: GAME };
const rows = [];
for (const [name, game] of Object.entries(builds)) {
  const memory = await count(game, "memory", `${folder}/${name}-memory`);
  const file = await count(game, `${scratch()}/games.db`, `${folder}/${name}-file`);
  rows.push([name, memory, file]);
}
printTable(["build", "instructions a request, from memory", "on the file"], rows);
