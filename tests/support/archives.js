// Helpers for the tests of backup and restore.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { BUILD, launchGame, startServer } from "./server.js";
import { codeBlocks, launch, output, scratch } from "./tools.js";

export const sqlite = (file, statement) =>
  output("sqlite3", ["-cmd", ".timeout 5000", file, statement]);

/** Returns a new directory whose bridge-games.db has that many games. */
export async function storeOf(games) {
  const cwd = scratch();
  await (await startServer("bridge-games.db", [], { cwd })).stop();
  sqlite(
    `${cwd}/bridge-games.db`,
    `INSERT INTO games (id, status, stepped, attempts, version, expires_at, salt, bridge, preset)
    SELECT randomblob(16), 'playing', 0, 1, 0, 4e9, randomblob(16), 'UDU', 0
    FROM generate_series(1, ${games})`,
  );
  return cwd;
}

/** Runs the executable, expects that status, and returns its standard error. */
export async function command(status, args, options) {
  const started = launchGame(args, options);
  assert.equal(await started.wait(120), status, started.err);
  assert.doesNotMatch(started.err, /hunter2|s3cret/);
  return started.err;
}

/** Options that run the executable under strace, which tampers with a system call. */
export const tampered = (injection) => ({
  under: ["strace", "-o", "/dev/null", "-e", `inject=${injection}`],
  env: { ASAN_OPTIONS: "detect_leaks=0" }, // LeakSanitizer cannot run under a tracer.
});

/** Every file in a directory, with its bytes. */
export const contentsOf = (directory) =>
  readdirSync(directory).map((name) => [name, readFileSync(`${directory}/${name}`, "base64")]);

/** The block of docs/backups.md that holds that text, and no other. */
export function manualBlock(text, language = "sh") {
  const blocks = codeBlocks("docs/backups.md", language).filter((block) => block.includes(text));
  assert.equal(blocks.length, 1, text);
  return blocks[0];
}

export async function runAsPrinted(text, cwd, variables) {
  const env = { PATH: `${BUILD}:${process.env.PATH}`, ...variables };
  const started = launch(["sh", "-ec", manualBlock(text)], { cwd, env });
  assert.equal(await started.wait(120), 0, started.err);
  return started.err;
}
