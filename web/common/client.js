// The API client. It has no tie to this page, and is meant to be copied. Each call goes on until the
// server answers it, or until its signal is aborted, when it rejects with an AbortError.

/**
 * @typedef {"U" | "D" | "R" | "Q"} Action
 * @typedef {{move: "U" | "D", safe: boolean}} Step
 *
 * @typedef {object} Game
 * @property {string} id a watcher gets none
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
 * @typedef {Answer & {status: number, isRedirect: boolean}} Reply the status is 0 if none can be read
 *
 * @typedef {object} Wait
 * @property {"slow" | "reconnecting" | "unavailable" | "intercepted"} cause why there is no answer yet
 * @property {number} until when the request will be sent again
 * @property {number} since when it first failed, or was first found slow
 * @property {number} [triedAt] set if the copy that has just failed was sent by resendNow
 *
 * @typedef {object} Call
 * @property {string} path
 * @property {object} [body] with one, it is a POST
 * @property {number} [after] a version to wait past
 */

const SLOW_MS = 1000;
const LONGEST_WATCH_MS = 30000;
const LONGEST_RETRY_AFTER_SECONDS = 60;
const LONGEST_BACK_OFF = 16;

export class Client {
  /** @type {Set<Delivery>} */
  #underWay = new Set();

  /**
   * @param {string} base the server's address, with its trailing slash
   * @param {(wait: Wait) => void} [onWait]
   */
  constructor(base, onWait = () => {}) {
    this.base = base;
    this.onWait = onWait;
  }

  /**
   * @param {number} size
   * @param {string} seed
   * @param {AbortSignal} signal
   */
  create(size, seed, signal) {
    return this.#send({ path: "games", body: { size, seed } }, signal);
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  read(id, signal) {
    return this.#send({ path: `games/${encodeURIComponent(id)}` }, signal);
  }

  /**
   * The version is what makes it safe to send this again.
   * @param {Game} game
   * @param {Action} action
   * @param {AbortSignal} signal
   */
  act({ id, version }, action, signal) {
    if (action === "U" || action === "D") {
      return this.#send({ path: `games/${id}/moves`, body: { move: action, version } }, signal);
    }
    return this.#send({ path: `games/${id}/retry`, body: { command: action, version } }, signal);
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  makeToken({ id }, signal) {
    return this.#send({ path: `games/${id}/watch`, body: {} }, signal);
  }

  /**
   * @param {string} token
   * @param {number | undefined} after a version to wait past
   * @param {AbortSignal} signal
   */
  watch(token, after, signal) {
    return this.#send({ path: `watch/${encodeURIComponent(token)}`, after }, signal);
  }

  /** Sends each unanswered request again at once. */
  resendNow() {
    for (const delivery of this.#underWay) delivery.resendNow();
  }

  /**
   * @param {Call} call
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async #send(call, signal) {
    signal.throwIfAborted();
    const delivery = new Delivery(this, call);
    const giveUp = () => delivery.giveUp(signal.reason);
    signal.addEventListener("abort", giveUp);
    this.#underWay.add(delivery);
    try {
      return await delivery.start();
    } finally {
      signal.removeEventListener("abort", giveUp);
      this.#underWay.delete(delivery);
    }
  }
}

/**
 * Sends copies of one call until the server answers one of them. A copy that is late may only be slow,
 * so the oldest stays open beside the newest.
 */
class Delivery {
  /** @type {AbortController[]} the oldest first */
  #openCopies = [];
  #copiesSent = 0;
  #timer = 0;
  /** @type {number | undefined} */
  #waitingSince;
  /** @type {(answer: Answer) => void} */
  #resolve = () => {};
  /** @type {(reason: unknown) => void} */
  #reject = () => {};

  /**
   * @param {Client} client
   * @param {Call} call
   */
  constructor(client, call) {
    this.client = client;
    this.call = call;
  }

  /** @returns {Promise<Answer>} */
  start() {
    return new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
      this.#sendCopy();
    });
  }

  resendNow() {
    this.#sendCopy(Date.now());
  }

  /** @param {unknown} reason */
  giveUp(reason) {
    this.#stop();
    this.#reject(reason);
  }

  #stop() {
    clearTimeout(this.#timer);
    for (const copy of this.#openCopies) copy.abort();
  }

  /**
   * @param {() => void} task it replaces any that is scheduled
   * @param {number} ms
   */
  #schedule(task, ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(task, ms);
  }

  /**
   * @param {Wait["cause"]} cause
   * @param {number} ms
   * @param {number} [triedAt]
   */
  #waitToResend(cause, ms, triedAt) {
    this.#schedule(() => this.#sendCopy(), ms);
    this.#waitingSince ??= Date.now();
    this.client.onWait({ cause, until: Date.now() + ms, since: this.#waitingSince, triedAt });
  }

  #openCopy() {
    if (this.#openCopies.length === 2) this.#openCopies.pop()?.abort();
    const copy = new AbortController();
    this.#openCopies.push(copy);
    this.#copiesSent++;
    return copy;
  }

  /** @param {number} [triedAt] */
  async #sendCopy(triedAt) {
    const { path, body, after } = this.call;
    const url = new URL(path, this.client.base);
    // Only the first copy of a watch waits for news. A later one is to show that the server is back.
    const waitsForNews = after !== undefined && this.#copiesSent === 0;
    if (waitsForNews) url.searchParams.set("after", `${after}`);

    const copy = this.#openCopy();
    const backOff = Math.min(2 ** this.#copiesSent, LONGEST_BACK_OFF);
    const patienceMs = waitsForNews ? LONGEST_WATCH_MS : SLOW_MS;
    this.#schedule(() => this.#waitToResend("slow", 2000 * backOff, triedAt), patienceMs);

    const reply = await fetchReply(url, body, copy.signal);
    if (copy.signal.aborted) return;
    this.#openCopies = this.#openCopies.filter((other) => other !== copy);
    if (isFinal(reply, this.call)) {
      this.#stop();
      this.#resolve(reply);
      return;
    }
    // The jitter keeps a whole class from coming back at the same instant.
    const pauseMs = 250 * backOff * (1 + Math.random() / 4);
    this.#waitToResend(causeOfWait(reply), Math.max(pauseMs, 1000 * reply.retryAfter), triedAt);
  }
}

/**
 * Only the game's own server can settle a call: a proxy's 404 or 429 says nothing of the game. Nor
 * does a 5xx, after which nobody knows whether a change has landed, except for a refused create.
 * @param {Reply} reply
 * @param {Call} call
 */
function isFinal({ game, token, code, status }, { path }) {
  if (game || token) return true;
  if (!code) return false;
  return status < 500 || (path === "games" && code === "server_full");
}

/**
 * A request is intercepted if something else answers in the server's place, such as a sign-in page.
 * @param {Reply} reply one that has not settled its call
 * @returns {Wait["cause"]}
 */
function causeOfWait({ code, status, isRedirect }) {
  if (code) return "unavailable";
  if (isRedirect || (status > 0 && status < 500)) return "intercepted";
  return "reconnecting";
}

/**
 * @param {URL} url
 * @param {object | undefined} body
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
async function fetchReply(url, body, signal) {
  // If it were followed, a redirect to another origin's sign-in page would fail as a dead network does.
  /** @type {RequestInit} */
  const options = { signal, cache: "no-store", redirect: "manual" };
  if (body) {
    options.method = "POST";
    options.headers = { "Content-Type": "application/json" };
    options.body = JSON.stringify(body);
  }
  const response = await fetch(url, options).catch(() => Response.error());
  const json = (await response.json().catch(() => null)) ?? {};
  const isOurError = `${json.detail}`.startsWith("[ERROR]");
  const retryAfter = Number(response.headers.get("Retry-After")) || 0;
  return {
    status: response.status,
    isRedirect: response.type === "opaqueredirect",
    game: json.commitment ? json : json.game,
    token: json.token,
    code: isOurError ? json.code : undefined,
    retryAfter: Math.min(retryAfter, LONGEST_RETRY_AFTER_SECONDS),
  };
}
