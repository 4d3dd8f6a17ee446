// Links as people really send them, and bridges by name.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { audit, open, press, settled, sharedBy, shows, stateOf, underPrefix } from "./browser.js";

const server = await startServer("memory");

// A link that differs only after the # would not load the page afresh, so the page is left first. It is
// left for an address of the link's own origin: Chromium can ask for one document's icon when the next
// has loaded, and reports an error if that is of another origin or is about:blank.
async function visit(page, home, link) {
  await page.goto(`${home}/healthz`);
  await page.goto(home + link);
  await page.waitForSelector("#stage");
  return stateOf(page);
}

test("the page mends each address that leads to it, and opens its link", async (t) => {
  const page = await open(t, server.url);
  const prefix = (await underPrefix(t, server)).slice(0, -1);
  const check = (await server.createSeeded("monday", 8)).commitment.slice(0, 8);
  for (const [home, link] of [
    [server.url, "/?seed=monday&size=8"],
    [server.url, `/#seed=Monday&check=${check}&size=8`],
    [server.url, "/%23seed=monday&size=8"],
    [server.url, "/index.html#seed=monday&size=8"],
    [server.url, "//#seed=monday&size=8"],
    [prefix, "#seed=monday&size=8"],
    [prefix, "?seed=monday&size=8"],
  ]) {
    await visit(page, home, link);
    await page.click("#start");
    assert.equal((await settled(page)).commitment.slice(0, 8), check, link);
    assert.equal(await page.textContent("#message"), "", link);
    assert.match(page.url(), /:\d+\/(play\/)?$/, link);
  }
});

test("a damaged link says what is wrong", async (t) => {
  const page = await open(t, `${server.url}/#seed=abc&size=21`);
  await shows(page, "#message", "from 3 to 20");
  await audit(page, "bad-link");
});

test("from a bookmark with a password it plays, and no request or link has that password", async (t) => {
  const refused = [];
  const home = await underPrefix(t, server, "class:secret", refused);
  const bookmark = home.replace("//", "//class:secret@");
  for (const address of [bookmark, `${bookmark}index.html#seed=monday&size=8`]) {
    const page = await open(t, address);
    const addresses = [];
    page.on("request", (sent) => addresses.push(sent.url()));
    await page.click("#start");
    await settled(page);
    addresses.push(await sharedBy(page, "#challenge"));
    addresses.push(...(await page.$$eval("[href]", (all) => all.map(({ href }) => href))));
    assert.doesNotMatch(addresses.join(" "), /class|secret/);
    await page.goBack();
    await shows(page, "#headline", "Which side holds?");

    const session = await page.context().newCDPSession(page);
    assert.match((await session.send("Page.getAppManifest")).data, /start_url/);
  }
  assert.doesNotMatch(refused.join(" "), /manifest/);
});

test("a name stays text", async (t) => {
  const page = await open(t, `${server.url}/#seed=${encodeURIComponent("<img src=x>{0}")}&size=5`);
  assert.equal(await page.textContent("#headline"), "Bridge “<img src=x>{0}”");
});

test("a class types its bridge's name, and can pass it on", async (t) => {
  const page = await open(t, server.url, { locale: "ko-KR" });
  await page.click("#by-name summary");
  await press(page, "#open-name");
  await shows(page, "#name-error", "1~64");
  await page.locator("#name").pressSequentially(" 3학년  2반 ud ");
  await audit(page, "korean-name");
  await page.keyboard.press("Enter");
  await page.fill("#size", "8");
  await shows(page, "#headline", "“3학년 2반 ud” 다리");
  await audit(page, "korean-named");
  await press(page, "#start");
  const { commitment } = await settled(page);
  assert.equal(commitment, (await server.createSeeded("3학년 2반 UD", 8)).commitment);
  await shows(page, "#which", "3학년 2반");
  const friend = await open(t, (await sharedBy(page, "#challenge")).split("\n").at(-1));
  await friend.click("#start");
  assert.equal((await settled(friend)).commitment, commitment);
});

async function typeName(page, text) {
  await visit(page, server.url, "/");
  await page.click("#by-name summary");
  await page.fill("#name", text);
  await page.keyboard.press("Enter");
  return stateOf(page);
}

test("a link that is pasted as a name opens as a link", async (t) => {
  const page = await open(t, server.url);
  const { bridge } = await typeName(page, `Go to ${server.url}/#seed=monday&size=8 and play`);
  assert.deepEqual([bridge.seed, bridge.size], ["monday", 8]);
  assert.equal((await typeName(page, `${server.url}/#watch=abc`)).token, "abc");
  assert.equal((await typeName(page, `${server.url}/#seed=monday`)).nameError, "linkLacksSize");
});

test("a link's name is shown exactly, and whole", async (t) => {
  const name = `3학년  2반 ${"긴 이름".repeat(14)}`;
  const page = await open(t, `${server.url}/#seed=${encodeURIComponent(name)}&check=0&size=8`);
  assert.equal(await page.innerText("#headline"), `Bridge “${name}”`);
  assert.ok(await page.$eval("#headline", (it) => it.scrollWidth <= it.clientWidth));
  await audit(page, "long-name");
});

test("a mistyped page leads back to the game, behind a prefix too", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, `${url}no/such/page`);
  await audit(page, "lost");
  await page.click("text=go to the game");
  await page.waitForSelector("#start");
  assert.equal(page.url(), url);
});

test("the manifest leads to the page, and its icons load", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, url);
  const session = await page.context().newCDPSession(page);
  const { url: address, errors, data } = await session.send("Page.getAppManifest");
  const { start_url, icons } = JSON.parse(data);
  assert.deepEqual([errors, new URL(start_url, address).href], [[], url]);
  for (const { src, sizes } of icons) {
    const width = await page.evaluate(async (source) => {
      const image = Object.assign(new Image(), { src: source });
      await image.decode();
      return image.naturalWidth;
    }, new URL(src, address).href);
    assert.equal(`${width}x${width}`, sizes);
  }
});
