// Needs: kotlinc java /usr/share/java/json-android.jar
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { DAILY_SIZE, localDate } from "../../web/game/rules/daily.js";
import { copyExample, readmeCommands, runLine } from "../support/examples.js";
import { startServer } from "../support/server.js";
import { startSpoiler } from "../support/spoiler.js";

const server = await startServer("memory");
const proxy = await startSpoiler(server);
const cwd = copyExample("kotlin", proxy.address);
const [compile, run] = readmeCommands(cwd);

test("it compiles without a warning", async () => {
  await runLine(cwd, `${compile} -Werror`);
});

test("it crosses the page's daily bridge, though half of its replies are spoiled", async () => {
  const dates = [localDate(new Date())];
  const app = await runLine(cwd, run);
  dates.push(localDate(new Date())); // Midnight may have come between.

  // It tries the upper side first, so it falls once at each D. A doubled move would add a fall.
  const ways = await Promise.all(dates.map((date) => server.wayOf(date, DAILY_SIZE)));
  const expected = ways.map((way) => `Attempts: ${way.replaceAll("U", "").length + 1}`);
  const [watched, attempts, proven] = app.out.trim().split("\n");
  assert.ok(expected.includes(attempts), attempts);
  assert.deepEqual([watched, proven], ["The watcher saw: won", "Proven: true"]);
  assert.match(app.err, /Trying again: Read timed out/);
  assert.deepEqual(proxy.harmsLeft(), []);
});

test("with no server, it says why it tries again, and gives up", async () => {
  proxy.close();
  const { err } = await runLine(cwd, run, 1);
  assert.match(err, /Trying again: Connection refused.*Gave up on http/s);
});
