// Which presses count, and which key is which.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { actionOfKey } from "../../web/game/rules/keys.js";
import { acceptsPress } from "../../web/game/rules/turns.js";
import { seeded, times } from "../support/tools.js";

function stateOf({ status = "playing", stepped = 0, tried = 0, queue = [], isReplay = false }) {
  const steps = times(stepped, () => ({ move: "U", safe: true }));
  return { game: { size: 12, status, steps, attempts: 1 }, entry: { tried, isReplay }, queue };
}

test("every press counts on a known tile, and none steps on a tile that has not been seen", () => {
  const random = seeded(21);
  for (let round = 0; round < 3000; round++) {
    const stepped = random(8);
    const tried = stepped + random(4);
    const queue = times(random(3), () => "U");
    const isRepeat = random(2) === 1;
    const isKnown = stepped + queue.length < tried;
    const isDeliberate = queue.length === 0 && !isRepeat;
    const state = stateOf({ stepped, tried, queue });
    assert.equal(acceptsPress(state, { action: "D", isRepeat }), isKnown || isDeliberate);
  }
});

test("on a replay, quick presses count on every tile, and on none beyond the last", () => {
  const queued = (count) => stateOf({ isReplay: true, queue: times(count, () => "U") });
  assert.ok(acceptsPress(queued(11), { action: "U", isRepeat: true }));
  assert.equal(acceptsPress(queued(12), { action: "U" }), false);
});

function tilesThatCount(state) {
  const tiles = times(12, (index) => index + 1);
  return tiles.filter((tile) => acceptsPress(state, { action: "U", tile }));
}

test("a step on a known tile may touch that tile or the one after it", () => {
  assert.deepEqual(tilesThatCount(stateOf({ stepped: 2, tried: 6, queue: ["U"] })), [4, 5]);
  assert.deepEqual(tilesThatCount(stateOf({ stepped: 5, tried: 6 })), [6, 7]);
});

test("a step on a new tile must touch that very tile, once it is drawn as next", () => {
  assert.deepEqual(tilesThatCount(stateOf({ stepped: 6, tried: 6 })), [7]);
  assert.deepEqual(tilesThatCount(stateOf({ stepped: 5, tried: 6, queue: ["U"] })), []);
});

test("after a fall there is one Retry or Quit, and moves queue behind a Retry", () => {
  const fallen = { status: "fell", stepped: 3, tried: 3 };
  const counted = (state) =>
    [..."UDRQ"].filter((action) => acceptsPress(state, { action })).join("");
  assert.equal(counted(stateOf(fallen)), "RQ");
  assert.equal(counted(stateOf({ ...fallen, queue: ["R"] })), "UD");
  assert.equal(counted(stateOf({ ...fallen, queue: ["Q"] })), "");
  assert.equal(counted(stateOf({ status: "won" })), "");
  assert.equal(counted({ ...stateOf({}), isGone: true }), "");
});

test("keys follow the letter on Latin layouts, and the position on others", () => {
  for (const [layout, key, code, action] of [
    ["Korean", "ㅕ", "KeyU", "U"],
    ["Korean, while composing", "Process", "KeyD", "D"],
    ["Russian", "в", "KeyD", "D"],
    ["Greek", ";", "KeyQ", "Q"],
    ["Hebrew", "/", "KeyQ", "Q"],
    ["Greek", "ρ", "KeyR", "R"],
    ["Dvorak", "g", "KeyU", undefined],
    ["Dvorak", "U", "KeyF", "U"],
    ["Dvorak", "'", "KeyQ", undefined],
    ["French", "a", "KeyQ", undefined],
    ["French", "q", "KeyA", "Q"],
    ["Latin, with an accent", "é", "KeyQ", undefined],
    ["any", ";", "Semicolon", undefined],
    ["any", "ArrowUp", "Numpad8", "U"],
  ]) {
    assert.equal(actionOfKey({ key, code }), action, `${layout}: ${key} at ${code}`);
  }
  assert.equal(actionOfKey({ key: "r", code: "KeyR", ctrlKey: true }), undefined);
});
