// The manual's mobile client, as it is printed. Only its address is changed.
// Needs: kotlinc java /usr/share/java/json-android.jar
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { DAILY_SIZE, localDate } from "../../web/game/rules/daily.js";
import { startServer } from "../support/server.js";
import { startSpoiler } from "../support/spoiler.js";
import { codeBlocks, launch, output, scratch } from "../support/tools.js";

// Android has org.json built in, and this is Debian's build of it.
const JSON_LIBRARY = "/usr/share/java/json-android.jar";

test("it crosses the page's daily bridge, though half of its replies are spoiled", async () => {
  const server = await startServer("memory");
  const proxy = await startSpoiler(server);
  const cwd = scratch();
  const [source] = codeBlocks("docs/front-ends.md", "kotlin");
  writeFileSync(`${cwd}/App.kt`, source.replace("localhost:8080", proxy.address));
  output("kotlinc", ["-cp", JSON_LIBRARY, "-include-runtime", "-d", "app.jar", "App.kt"], { cwd });

  const way = await server.wayOf(localDate(new Date()), DAILY_SIZE);
  const app = launch(["java", "-cp", `app.jar:${JSON_LIBRARY}`, "AppKt"], { cwd });
  assert.equal(await app.wait(300), 0, app.err);

  // It tries the upper side first, so it falls once at each D. A doubled move would add a fall.
  const falls = way.replaceAll("U", "").length;
  const lines = app.out.trim().split("\n").sort();
  assert.deepEqual(lines, [`Attempts: ${falls + 1}`, "Proven: true", "The watcher saw: won"]);
  assert.equal(proxy.spoiled.size, 6);
  await server.stop();
});
