// The stores in tests/data, which every release must open.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { output, scratch, times } from "./tools.js";

// This comes from the source, so a new format fails the tests until tests/data has its stores.
export const LATEST_FORMAT = Number(
  readFileSync("src/store/format.h", "utf8").match(/FORMAT_VERSION = (\d+)/)[1],
);
export const FORMATS = times(LATEST_FORMAT, (index) => index + 1);
export const UNKNOWN_FORMAT = LATEST_FORMAT + 1;

const read = (version) => JSON.parse(readFileSync(`tests/data/version-${version}.json`, "utf8"));

export function fixtureFile(version) {
  const file = `${scratch()}/games.db`;
  copyFileSync(`tests/data/version-${version}.db`, file);
  return file;
}

/** Returns the new database's URL. */
export function fixtureDatabase(cluster, version) {
  const url = cluster.createDatabase();
  output("psql", [url, "-Xqv", "ON_ERROR_STOP=1", "-f", `tests/data/version-${version}.sql`]);
  return url;
}

/** Format 1 recorded no falls, so only a game that has had none can list them. */
export function fixtureGames(version) {
  if (version > 1) return read(version).games;
  const unfallen = ({ attempts, status }) => attempts === 1 && ["playing", "won"].includes(status);
  return read(1).map((game) => (unfallen(game) ? { ...game, falls: [] } : game));
}

export async function assertFixtureIsWhole(server, version) {
  for (const game of fixtureGames(version)) assert.deepEqual((await server.read(game)).json, game);
  if (version === 1) return;
  const { seed, token, games } = read(version);
  const { id, ...watched } = games[0];
  assert.deepEqual((await server.get(`/watch/${token}`)).json, watched);
  const game = await server.createSeeded(seed.seed, seed.bridge.length);
  assert.equal(game.commitment, seed.commitment);
  assert.equal((await server.play(game, seed.bridge)).status, "won");
}
