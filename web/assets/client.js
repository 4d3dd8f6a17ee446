// The API client. It has no tie to this page, and is meant to be copied.

/**
 * @typedef {"U" | "D" | "R" | "Q"} Action
 * @typedef {{move: "U" | "D", safe: boolean}} Step
 * @typedef {object} Game
 * @property {string} id
 * @property {number} size
 * @property {"playing" | "fell" | "won" | "quit"} status
 * @property {number} attempts
 * @property {string[]} map
 * @property {Step[]} steps
 * @property {number} version
 * @property {string} commitment
 * @property {{bridge: string, salt: string}} [reveal]
 *
 * @typedef {object} Answer
 * @property {Game} [game] the game after a 2xx, or as a 409 found it
 * @property {string} [code] an error's code
 * @property {number} retryAfter in seconds, or 0
 *
 * @typedef {"reconnecting" | "unavailable"} Delay
 */

const TIMEOUT_MS = 6000;

export class Client {
  /**
   * @param {string} base the server's address, with its trailing slash
   * @param {(delay: Delay, ms: number) => Promise<void>} pause resolves when it is time to resend
   */
  constructor(base, pause) {
    this.base = base;
    this.pause = pause;
  }

  /** @param {number} size */
  create(size) {
    return this.#send("games", { size });
  }

  /** @param {string} id */
  read(id) {
    return this.#send(`games/${encodeURIComponent(id)}`);
  }

  /**
   * The version is what makes sending it again safe.
   * @param {Game} game
   * @param {Action} action
   */
  act({ id, version }, action) {
    return action === "U" || action === "D"
      ? this.#send(`games/${id}/moves`, { move: action, version })
      : this.#send(`games/${id}/retry`, { command: action, version });
  }

  /**
   * Sends the same request until it gets an answer. After a lost reply or a 5xx, nobody knows
   * whether it landed; only `server_full` is sure that it did not.
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<Answer>}
   */
  async #send(path, body) {
    for (let ms = 250; ; ms = Math.min(2 * ms, 4000)) {
      const reply = await this.#sendOnce(path, body).catch(() => undefined);
      if (reply && (reply.status < 500 || reply.code === "server_full")) return reply;
      const wait = Math.max(ms, 1000 * (reply?.retryAfter ?? 0));
      await this.pause(
        reply?.code ? "unavailable" : "reconnecting",
        wait * (1 + Math.random() / 4),
      );
    }
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<Answer & {status: number}>}
   */
  async #sendOnce(path, body) {
    const response = await fetch(new URL(path, this.base), {
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...(body && {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
    });
    const { ok, status, headers } = response;
    // A proxy's own error page is not JSON.
    const json = ok || headers.get("Content-Type")?.includes("json") ? await response.json() : {};
    const retryAfter = Number(headers.get("Retry-After")) || 0;
    return { status, game: ok ? json : json.game, code: json.code, retryAfter };
  }
}
