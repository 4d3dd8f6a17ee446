// Links as people really send them, and bridges by name.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import {
  dateOf,
  isRandom,
  isSameBridge,
  isValidName,
  randomBridge,
  tidyName,
} from "../../web/game/rules/bridges.js";
import {
  bridgeLink,
  folderOf,
  fragmentOf,
  readAddressLink,
  readPastedLink,
  watchLink,
} from "../../web/game/rules/links.js";
import { seeded, times } from "../support/tools.js";

const HOME = "http://host/";
const ENDINGS = ["]", ">", "/", "에서", ").", "&utm_source=x", "?utm_source=x&utm_medium=y"];
const PIECES = [..."’“—aZ7 +&=#?%.,!/()<>한😀'\"", "  ", "&amp;", "%23", "에서", "size=", "\u3000"];

/** Reads a link as the page does when a browser has opened it. */
function opened(link) {
  const address = new URL(link.startsWith("/") ? `http://host${link}` : link);
  return readAddressLink({ search: address.search, hash: fragmentOf(address) });
}

const bridgeIn = ({ bridge }) => `${bridge?.seed}, ${bridge?.size}`;
const randomText = (random, pieces) =>
  times(1 + random(8), () => pieces[random(pieces.length)]).join("");

test("a link that a person can read works", () => {
  for (const link of [
    "/?seed=monday&size=8",
    "/?fbclid=1#seed=monday&size=8",
    "/#Seed=monday&Size=8",
    "/#seed=monday&amp;size=8",
    "/%23seed=monday&size=8",
    "/%23seed=monday&size=8/",
    "/?utm_source=x%23seed=monday&size=8",
    ...ENDINGS.map((ending) => `/#seed=monday&size=8${ending}`),
    ...ENDINGS.map((ending) => `/#size=8&seed=monday${ending}`),
  ]) {
    assert.equal(bridgeIn(opened(link)), "monday, 8", link);
  }
  for (const ending of ENDINGS) assert.equal(opened(`/#Watch=a-B_c${ending}`).token, "a-B_c");
  assert.equal(opened("/#seed=a&check=0ABC&size=8").bridge.check, "0abc");
  assert.equal(opened("/#size=8&seed=3반(월)").bridge.seed, "3반(월)");
  assert.equal(opened("/?utm_source=x"), undefined);
});

test("any other link says what is wrong", () => {
  for (const [fragment, fault] of [
    ["see", "damaged"],
    ["%", "damaged"],
    ["watch=", "damaged"],
    ["watch=../metrics", "damaged"],
    ["seed=abc&check=01234567&s", "linkLacksSize"],
    ["seed=abc&size=", "linkLacksSize"],
    ["seed=abc&size=1", "linkHasBadSize"],
    ["seed=abc&size=21", "linkHasBadSize"],
    ["seed=abc&size=8.5", "linkHasBadSize"],
    ["size=8", "linkLacksName"],
    ["seed=%ED%95&size=8", "linkHasBadName"],
    [`seed=${"a".repeat(65)}&size=8`, "linkHasBadName"],
  ]) {
    assert.deepEqual(opened(`/#${fragment}`), { fault }, fragment);
  }
});

test("every path that leads to the page gives the same folder", () => {
  for (const prefix of ["", "/bridge"]) {
    for (const rest of ["/", "//", "/index.html", "/INDEX.HTML/", "/%23seed=a/b", "//%23x"]) {
      assert.equal(folderOf(prefix + rest), `${prefix}/`, prefix + rest);
    }
  }
  assert.equal(folderOf("/bridge"), "/bridge/");
});

test("a link that the page wrote keeps its exact seed, opened or pasted in a sentence", () => {
  const random = seeded(33);
  for (let round = 0; round < 2000; round++) {
    const seed = `a${randomText(random, PIECES)}z`;
    const entry = { seed, size: 3 + random(18), commitment: "0123abcd".repeat(8) };
    const bridge = { size: entry.size, seed, check: "0123abcd" };
    const link = bridgeLink(HOME, entry);
    assert.deepEqual(opened(link), { bridge }, link);
    assert.deepEqual(readPastedLink(`Go to ${link} and play`), { bridge }, link);
    assert.deepEqual(opened(watchLink(HOME, "to-ken", entry)), { token: "to-ken", bridge }, link);
  }
});

test("a link of the page's that is cut short never leads to another bridge", () => {
  for (let size = 3; size <= 20; size++) {
    const link = bridgeLink(HOME, { seed: "room 12", size, commitment: "0123abcd" });
    for (let length = HOME.length; length < link.length; length++) {
      assert.equal(opened(link.slice(0, length))?.bridge, undefined, link.slice(0, length));
    }
  }
});

test("a name that is written into a link is the same bridge as that name typed", () => {
  const random = seeded(34);
  const pieces = [..."ab한’“—-", " ", "  ", "\u3000", "\u00a0", " \u200b ", "\u2800"];
  assert.equal(bridgeIn(opened("/#seed=room  12&size=8")), "room 12, 8");
  for (let round = 0; round < 1000; round++) {
    const name = `${randomText(random, pieces)}a${randomText(random, pieces)}`;
    const link = `${HOME}#seed=${name}&size=8`;
    assert.equal(opened(link).bridge.seed, tidyName(name), link);
    assert.equal(readPastedLink(link).bridge.seed, tidyName(name), link);
  }
});

test("a typed name has its spaces tidied, and one with nothing visible is refused", () => {
  for (const typed of ["3학년  2반", "3학년\u3000 2반", "3학년 \u200b 2반", "3학년\u00a02반 "]) {
    assert.equal(tidyName(typed), "3학년 2반");
  }
  for (const typed of ["\u200b", "\u3164", " \u2800\ufeff"]) {
    assert.equal(isValidName(tidyName(typed)), false);
  }
});

test("a name is the same whether a phone or a PC has typed its quotes and dashes", () => {
  for (const [plain, ...others] of [
    ["Kim's class", "Kim’s class", "Kim‘s class"],
    ['the "A" team', "the “A” team", "the „A“ team"],
    ["3-2", "3–2", "3—2", "3--2", "3‑2"],
  ]) {
    for (const typed of [plain, ...others]) {
      assert.equal(tidyName(typed), plain);
      assert.equal(opened(`/#seed=${typed}&size=8`).bridge.seed, plain);
    }
  }
});

test("a pasted link is found in whatever surrounds it", () => {
  for (const link of [`${HOME}#seed=monday&size=8`, `${HOME}#size=8&seed=monday`]) {
    for (const pasted of [
      link,
      link.slice("http://".length),
      ` ${link} `,
      `Can you cross my bridge of 8 tiles? ${link}`,
      `Go to ${link} and play`,
      `Go to ${link}. It has 8 tiles, & you have 5 minutes!`,
      `숙제: (${link}) 건너 보세요`,
    ]) {
      assert.equal(bridgeIn(readPastedLink(pasted)), "monday, 8", pasted);
    }
  }
  assert.equal(bridgeIn(readPastedLink(`${HOME}#seed=monday&size=8 and play`)), "monday, 8");
  assert.equal(bridgeIn(readPastedLink(`See ${HOME}#seed=room 12&size=8 now`)), "room 12, 8");
  assert.equal(bridgeIn(readPastedLink(`${HOME}#size=8&seed=room 12`)), "room 12, 8");
  assert.equal(readPastedLink(`Watch ${HOME}#watch=abc right now`).token, "abc");
  assert.equal(readPastedLink(`${HOME}#seed=monday`).fault, "linkLacksSize");
  assert.equal(readPastedLink("monday"), undefined);
});

test("only the page's own random seeds go without a title", () => {
  assert.ok(isRandom(randomBridge(5, 2n ** 64n - 1n)));
  assert.ok(isRandom({ size: 5 }));
  for (const seed of ["year7science", "year7bmaths", "2k9x0qv7m1zt4"]) {
    assert.equal(isRandom(opened(`/#seed=${seed}&check=01234567&size=5`).bridge), false, seed);
  }
});

test("seeds are compared as the server compares them", () => {
  assert.ok(isSameBridge({ size: 8, seed: "Ｍonday\u200b" }, { size: 8, seed: "MONDAY" }));
  assert.equal(isSameBridge({ size: 8, seed: "monday" }, { size: 9, seed: "monday" }), false);
  assert.equal(dateOf({ size: 10, seed: "２０２７-01-01" }), "2027-01-01");
  assert.equal(dateOf({ size: 10, seed: "2027-02-30" }), undefined);
  assert.equal(dateOf({ size: 9, seed: "2027-01-01" }), undefined);
});
