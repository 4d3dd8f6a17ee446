// Players who remember every acknowledgement, to hold a server to them after an interruption.
import assert from "node:assert/strict";
import { times } from "./tools.js";

export class Players {
  acknowledged = new Map(); // the last state of each game, by id
  changes = 0;
  resent = 0;
  landed = 0; // unanswered requests that had been applied

  constructor(count, random) {
    this.random = random;
    this.seats = times(count, () => ({}));
  }

  #accept(seat, game) {
    this.acknowledged.set(game.id, game);
    this.changes++;
    Object.assign(seat, { game, unanswered: undefined });
  }

  async #playSeat(server, seat) {
    for (;;) {
      const { game } = seat;
      if (game && !game.reveal) {
        const choices = game.status === "fell" ? "RRRQ" : "UUUUD";
        seat.unanswered = choices[this.random(choices.length)];
      }
      const reply = await (seat.unanswered
        ? server.act(game, seat.unanswered)
        : server.send("POST", "/games", { bridge: "UUUUU" }));
      if (reply.status === 0) return;
      assert.equal(reply.json.version, seat.unanswered ? game.version + 1 : 0, reply.text);
      this.#accept(seat, reply.json);
    }
  }

  /** Plays until the server is gone. */
  play(server) {
    return Promise.all(this.seats.map((seat) => this.#playSeat(server, seat)));
  }

  async #resend(server, seat) {
    const { game, unanswered } = seat;
    const found = (await server.read(game)).json;
    const reply = await server.act(game, unanswered);
    assert.equal(reply.status, 200, reply.text);
    assert.equal(reply.json.version, game.version + 1);
    assert.deepEqual(found, found.version === game.version ? game : reply.json);
    this.resent++;
    this.landed += found.version - game.version;
    this.#accept(seat, reply.json);
  }

  /** Resends what went unanswered, then checks every game from the `first` one on. */
  async check(server, first = 0) {
    const waiting = this.seats.filter((seat) => seat.unanswered);
    await Promise.all(waiting.map((seat) => this.#resend(server, seat)));
    const seated = this.seats.flatMap((seat) => seat.game ?? []);
    for (const game of [...seated, ...[...this.acknowledged.values()].slice(first)]) {
      assert.deepEqual((await server.read(game)).json, game);
    }
  }
}
