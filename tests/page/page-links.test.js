// Links as people really send them, and bridges by name.
// Needs: node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { audit, open, press, settled, sharedBy, shows, stateOf, underPrefix } from "./browser.js";

const server = await startServer("memory");

// A link that differs only after the # would not load the page afresh. So it is left first, but not for
// about:blank, where Chromium would report a late request for the icon as an error.
async function visit(page, url) {
  await page.goto(`${server.url}/healthz`);
  await page.goto(url);
  await page.waitForSelector("#stage");
  return stateOf(page);
}

test("a link that a person can read works", async (t) => {
  const page = await open(t, server.url);
  const prefix = (await underPrefix(t, server)).slice(0, -1);
  const check = (await server.createSeeded("monday", 8)).commitment.slice(0, 8);
  const endings = ["]", ">", "/", "에서", ").", "&utm_source=x", "?utm_source=x&utm_medium=y"];
  for (const link of [
    "/?seed=monday&size=8",
    "/?fbclid=1#seed=monday&size=8",
    "/#Seed=Monday&Size=8",
    "/#seed=monday&amp;size=8",
    `/#seed=monday&check=${check.toUpperCase()}&size=8`,
    "/%23seed=monday&size=8",
    "/%23seed=monday&size=8/",
    "/?utm_source=x%23seed=monday&size=8",
    "/index.html#seed=monday&size=8",
    "//#seed=monday&size=8",
    `${prefix}#seed=monday&size=8`,
    `${prefix}?seed=monday&size=8`,
    ...endings.map((ending) => `/#seed=monday&size=8${ending}`),
    ...endings.map((ending) => `/#size=8&seed=monday${ending}`),
  ]) {
    await visit(page, link.startsWith("/") ? server.url + link : link);
    assert.equal(await page.$eval("#stage", (stage) => getComputedStyle(stage).display), "grid");
    await page.click("#start");
    assert.equal((await settled(page)).commitment.slice(0, 8), check, link);
    assert.equal(await page.textContent("#message"), "", link);
    assert.match(page.url(), /:\d+\/(play\/)?$/, link);
  }
  const token = (await server.watchPath(await server.create())).split("/")[2];
  for (const ending of endings) {
    assert.equal((await visit(page, `${server.url}/#Watch=${token}${ending}`)).token, token);
  }
  assert.equal((await visit(page, `${server.url}/#size=8&seed=3반(월)`)).bridge.seed, "3반(월)");
  assert.equal((await visit(page, `${server.url}/?utm_source=x`)).notice, undefined);
});

test("any other link says what is wrong", async (t) => {
  const page = await open(t, server.url);
  for (const [fragment, cause] of [
    ["see", /damaged/],
    ["%", /damaged/],
    ["watch=", /damaged/],
    ["watch=../metrics", /damaged/],
    ["seed=abc&check=01234567&s", /no length/],
    ["seed=abc&size=", /no length/],
    ["seed=abc&size=1", /from 3 to 20/],
    ["seed=abc&size=21", /from 3 to 20/],
    ["seed=abc&size=8.5", /from 3 to 20/],
    ["size=8", /no bridge’s name/],
    ["seed=%ED%95&size=8", /name in that link/],
    [`seed=${"a".repeat(65)}&size=8`, /longer than 64/],
  ]) {
    await visit(page, `${server.url}/#${fragment}`);
    assert.match(await page.textContent("#message"), cause, fragment);
  }
  await audit(page, "bad-link");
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
  await page.locator("#name").pressSequentially(" 3학년 2반 ud ");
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
  await visit(page, server.url);
  await page.click("#by-name summary");
  await page.fill("#name", text);
  await page.keyboard.press("Enter");
  return stateOf(page);
}

test("a typed name has its spaces tidied, and one with nothing visible is refused", async (t) => {
  const page = await open(t, server.url);
  for (const typed of ["3학년  2반", "3학년\u3000 2반", "3학년 \u200b 2반", "3학년\u00a02반 "]) {
    assert.equal((await typeName(page, typed)).bridge.seed, "3학년 2반");
  }
  for (const typed of ["\u200b", "\u3164", " \u2800\ufeff"]) {
    assert.equal((await typeName(page, typed)).nameError, "badName");
  }
});

test("a link that is pasted as a name opens as a link", async (t) => {
  const page = await open(t, server.url);
  const link = `${server.url}/#seed=monday&size=8`;
  for (const pasted of [link, `Can you cross my bridge of 8 tiles? ${link}`, link.slice(7)]) {
    const { bridge } = await typeName(page, pasted);
    assert.deepEqual([bridge.seed, bridge.size], ["monday", 8]);
  }
  assert.equal((await typeName(page, `${server.url}/#watch=abc`)).token, "abc");
  assert.equal((await typeName(page, `${server.url}/#seed=monday`)).nameError, "linkLacksSize");
});

test("a link's name is shown exactly, and whole", async (t) => {
  const name = `3학년  2반 ${"긴 이름".repeat(14)}`;
  const page = await open(t, `${server.url}/#seed=${encodeURIComponent(name)}&size=8`);
  assert.equal(await page.innerText("#headline"), `Bridge “${name}”`);
  assert.ok(await page.$eval("#headline", (it) => it.scrollWidth <= it.clientWidth));
  await audit(page, "long-name");
});

test("a random seed of release 1.1 is no title, although a name like it is", async (t) => {
  const page = await open(t, server.url);
  for (const [fragment, headline] of [
    ["seed=2k9x0qv7m1zt4&check=01234567&size=5", "A challenge!"],
    ["seed=k9x0qv7m1zt4&check=01234567&size=5", "A challenge!"],
    ["seed=classroom101&check=01234567&size=5", "Bridge “classroom101”"],
    ["seed=room12monday&size=5", "Bridge “room12monday”"],
  ]) {
    await visit(page, `${server.url}/#${fragment}`);
    assert.equal(await page.textContent("#headline"), headline);
  }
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
