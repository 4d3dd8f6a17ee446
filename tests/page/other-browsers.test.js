// Plays a whole game in Firefox and in WebKitGTK, with a fall, a reload and a shared result.
// Needs: firefox-esr WebKitWebDriver Xvfb --conda geckodriver
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { Client, startServer } from "../support/server.js";
import { freePort, launch, sleep, until } from "../support/tools.js";

const server = await startServer("memory");

// Xvfb chooses a free display, and prints its number once it is ready.
const screen = launch(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"]);
await until(() => screen.out.endsWith("\n"), "the display");
const env = { ...process.env, DISPLAY: `:${screen.out.trim()}` };

async function openSession(t, driver, capabilities) {
  const client = new Client(await freePort());
  launch([driver, `--port=${client.port}`], { env });
  await client.untilStatus("/status", 200);
  const call = async (method, path, body) => {
    const { status, json } = await client.send(method, path, body);
    assert.equal(status, 200, `${path}: ${json?.value?.message}`);
    return json.value;
  };
  const session = await call("POST", "/session", { capabilities: { alwaysMatch: capabilities } });
  t.diagnostic(`${session.capabilities.browserName} ${session.capabilities.browserVersion}`);
  t.after(() => call("DELETE", `/session/${session.sessionId}`));
  return (path, body) => call(body ? "POST" : "GET", `/session/${session.sessionId}${path}`, body);
}

for (const [driver, capabilities] of Object.entries({
  geckodriver: { "moz:firefoxOptions": { prefs: { "network.dns.disabled": true } } },
  WebKitWebDriver: {},
})) {
  test(`a whole game through ${driver}`, async (t) => {
    const command = await openSession(t, driver, capabilities);
    const evaluate = (value) => command("/execute/sync", { script: `return ${value}`, args: [] });
    const text = (id) => evaluate(`document.getElementById("${id}").textContent`);
    const click = async (id) => {
      await sleep(350);
      await until(() =>
        evaluate(`document.querySelector("#${id}:not([hidden], [aria-disabled=true])")`),
      );
      const found = await command("/element", { using: "css selector", value: `#${id}` });
      await command(`/element/${Object.values(found)[0]}/click`, {});
    };
    const type = (keys) => {
      const strokes = [...keys].flatMap((value) => [
        { type: "keyDown", value },
        { type: "keyUp", value },
      ]);
      return command("/actions", { actions: [{ type: "key", id: "keys", actions: strokes }] });
    };
    const bookmark = server.url.replace("//", "//class:secret@");
    const seed = "other-browsers";
    const way = await server.wayOf(seed, 6);

    await command("/url", { url: `${bookmark}/index.html/%23seed=${seed}&size=6` });
    await click("start");
    for (const side of way.slice(0, 3)) await click(side);
    await click(way[3] === "U" ? "D" : "U");
    await until(async () => (await text("headline")).includes("fell"));
    await command("/refresh", {});
    await click("R");
    await type(way.slice(0, 4).toLowerCase());
    await until(async () => (await text("status")).includes("4 of 6"));
    for (const side of way.slice(4)) await click(side);
    await until(async () => (await text("verdict")).includes("Checked"));
    assert.equal(await text("advice"), "You crossed all 6 tiles in 2 attempts.");
    if (process.env.SCREENSHOTS) {
      await sleep(2500);
      writeFileSync(
        `${process.env.SCREENSHOTS}/${driver}.png`,
        await command("/screenshot"),
        "base64",
      );
    }
    await click("share");
    await until(() => evaluate("document.querySelector('#sheet').open"));
    assert.match(await text("shared"), /\n🟩🟩🟩💥\n/);
    await command("/back", {});
    await until(() => evaluate("!document.querySelector('#sheet').open"));
    assert.match(await text("headline"), /Success/);
  });
}
