// What lets the peer keep the server's promise: each change is in SQLite, and synced, before it is
// answered. As in the server's file store, games are read from memory, rows are keyed by a serial
// number, and the changes of one turn of the event loop share one commit.
import { Database } from "bun:sqlite";

/** @import { Entry } from "./bun.js" */

/**
 * @param {string} file
 * @returns {(entry: Entry) => Promise<void>} it resolves once that game is committed as it now stands
 */
export function openStore(file) {
  const db = new Database(file, { create: true });
  db.run("PRAGMA locking_mode = EXCLUSIVE"); // This spares SQLite its locks and its shared memory.
  db.run("PRAGMA journal_mode = WAL");
  db.run("PRAGMA synchronous = FULL");
  db.run(`CREATE TABLE games (serial INTEGER PRIMARY KEY, id TEXT, salt TEXT, bridge TEXT,
    status TEXT, stepped INTEGER, attempts INTEGER, version INTEGER, expires_at TEXT, falls TEXT)`);
  const insert = db.prepare("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const update = db.prepare(`UPDATE games
    SET status = ?, stepped = ?, attempts = ?, version = ?, expires_at = ?, falls = ? WHERE serial = ?`);
  let lastSerial = 0;

  /** @param {Entry} entry */
  function write(entry) {
    const { id, status, steps, attempts, version, expires_at, falls } = entry.game;
    if (entry.serial) {
      update.run(status, steps.length, attempts, version, expires_at, falls.join(), entry.serial);
      return;
    }
    lastSerial++;
    entry.serial = lastSerial;
    const { salt, bridge } = entry;
    insert.run(
      lastSerial,
      id,
      salt,
      bridge,
      status,
      steps.length,
      attempts,
      version,
      expires_at,
      falls.join(),
    );
  }

  const writeAll = db.transaction((/** @type {Entry[]} */ entries) => {
    for (const entry of entries) write(entry);
  });

  /** @type {Entry[]} */
  let changed = [];
  let nextCommit = Promise.withResolvers();

  function commit() {
    const entries = changed;
    const { resolve } = nextCommit;
    changed = [];
    nextCommit = Promise.withResolvers();
    writeAll(entries);
    resolve();
  }

  return (entry) => {
    if (changed.length === 0) setImmediate(commit);
    changed.push(entry);
    return nextCommit.promise;
  };
}
