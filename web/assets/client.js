// The API client. It has no tie to this page, and is meant to be copied.

/**
 * @typedef {"U" | "D" | "R" | "Q"} Action
 * @typedef {{move: "U" | "D", safe: boolean}} Step
 * @typedef {object} Game
 * @property {string} id absent for a watcher
 * @property {number} size
 * @property {"playing" | "fell" | "won" | "quit"} status
 * @property {number} attempts
 * @property {string[]} map
 * @property {Step[]} steps
 * @property {number[]} [falls]
 * @property {number} version
 * @property {string} commitment
 * @property {string} expires_at
 * @property {{bridge: string, salt: string}} [reveal]
 *
 * @typedef {object} Answer
 * @property {Game} [game] the game after a 2xx, or as a 409 found it
 * @property {string} [token]
 * @property {string} [code] an error's code
 * @property {number} retryAfter in seconds, or 0
 *
 * @typedef {object} Wait
 * @property {"slow" | "reconnecting" | "unavailable"} key why there is no answer yet
 * @property {number} until when the request will be sent again
 * @property {() => void} resend sends it now
 */

const SLOW_MS = 1000;
const WATCH_MS = 30000;
const LONGEST_RETRY_AFTER = 60;

export class Client {
  /** @type {Set<() => void>} */
  #stops = new Set();

  /**
   * @param {string} base the server's address, with its trailing slash
   * @param {(wait: Wait) => void} [onWait]
   */
  constructor(base, onWait) {
    this.base = base;
    this.onWait = onWait;
  }

  /**
   * @param {number} size
   * @param {string} seed
   */
  create(size, seed) {
    return this.#send("games", { size, seed });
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

  /** @param {Game} game */
  makeToken({ id }) {
    return this.#send(`games/${id}/watch`, {});
  }

  /**
   * @param {string} token
   * @param {number} [after] a version to wait past
   */
  watch(token, after) {
    return this.#send(`watch/${encodeURIComponent(token)}`, undefined, after);
  }

  /** Gives up every request that is under way. Their promises never settle. */
  abandon() {
    for (const stop of this.#stops) stop();
  }

  /**
   * Sends copies of a request until the server answers one. A late copy may only be slow, so the
   * oldest stays open beside the newest. Only the first copy of a watch waits for news.
   * @param {string} path
   * @param {object} [body]
   * @param {number} [after]
   * @returns {Promise<Answer>}
   */
  #send(path, body, after) {
    return new Promise((resolve) => {
      /** @type {AbortController[]} */
      let open = [];
      let sent = 0;
      let timer = 0;
      /** @type {(task: () => void, ms: number) => void} */
      const schedule = (task, ms) => {
        clearTimeout(timer);
        timer = setTimeout(task, ms);
      };
      /** @type {(key: Wait["key"], ms: number) => void} */
      const wait = (key, ms) => {
        schedule(resend, ms);
        this.onWait?.({ key, until: Date.now() + ms, resend });
      };
      const stop = () => {
        clearTimeout(timer);
        for (const copy of open) copy.abort();
        this.#stops.delete(stop);
      };
      const resend = async () => {
        const query = after === undefined || sent > 0 ? "" : `?after=${after}`;
        const backOff = 2 ** Math.min(++sent, 4);
        const copy = new AbortController();
        open.splice(1, 1, copy)[0]?.abort();
        schedule(() => wait("slow", 2000 * backOff), query ? WATCH_MS : SLOW_MS);
        const reply = await ask(new URL(path + query, this.base), body, copy.signal);
        if (copy.signal.aborted) return;
        open = open.filter((other) => other !== copy);
        if (reply.settled) {
          stop();
          return resolve(reply);
        }
        const ms = Math.max(250 * backOff * (1 + Math.random() / 4), 1000 * reply.retryAfter);
        wait(reply.code ? "unavailable" : "reconnecting", ms);
      };
      this.#stops.add(stop);
      resend();
    });
  }
}

/**
 * Only the game's own server can settle a request: a proxy's 404 or 429 says nothing of the game.
 * Nor does a 5xx, after which nobody knows whether a change landed, except for a refused create.
 * @param {URL} url
 * @param {object | undefined} body
 * @param {AbortSignal} signal
 * @returns {Promise<Answer & {settled: boolean}>}
 */
async function ask(url, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, { signal, cache: "no-store", ...post }).catch(Response.error);
  const json = (await response.json().catch(() => null)) ?? {};
  const code = `${json.detail}`.startsWith("[ERROR]") ? json.code : undefined;
  const refused = code && (response.status < 500 || (body && code === "server_full"));
  const game = json.commitment ? json : json.game;
  const seconds = Number(response.headers.get("Retry-After")) || 0;
  const retryAfter = Math.min(seconds, LONGEST_RETRY_AFTER);
  const { token } = json;
  return { game, token, code, retryAfter, settled: Boolean(game || token || refused) };
}
