// The page at /docs, on which the API can be tried. It has a card for each operation, and carries the
// game's id, its version and its token from each reply into the requests that follow.

/** @import { Call } from "./curl.js" */
/** @import { Operation } from "./operations.js" */
import { curlLine } from "./curl.js";
import { element, inputElement } from "./dom.js";
import { OPERATIONS } from "./operations.js";

/** @typedef {{status: string, text: string}} Reply */

const home = /** @type {HTMLAnchorElement} */ (element("home")).href;

let game = { id: "", commitment: "", version: 0, token: "" };

/** @param {string} text a body or a query, which keeps all else that has been typed in it */
function withCurrentVersion(text) {
  return text.replace(/("version"\s*:\s*|\bafter=)\d+/, (_, name) => name + game.version);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {string} text a reply
 * @returns {string} the same, with a line for each member and for each row of the map
 */
function laidOut(text) {
  const members = Object.entries(parse(text)).map(([name, value]) => {
    const written = JSON.stringify(value);
    const shown = name === "map" ? written.replace(",", ",\n          ") : written;
    return `  ${JSON.stringify(name)}: ${shown}`;
  });
  return members.length > 0 ? `{\n${members.join(",\n")}\n}` : text;
}

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<Reply | undefined>}
 */
async function fetchReply({ url, method, headers, body }, signal) {
  try {
    const response = await fetch(url, { method, headers, body, signal, cache: "no-store" });
    return {
      status: `${response.status} ${response.statusText}`.trim(),
      text: await response.text(),
    };
  } catch {
    return undefined;
  }
}

class Card {
  /** @type {Call | undefined} */
  #lastCall;
  /** @type {Reply | undefined} */
  #lastReply;
  #underWay = new AbortController();

  /** @param {Operation} operation */
  constructor(operation) {
    const template = /** @type {HTMLTemplateElement} */ (element("operation"));
    this.operation = operation;
    this.section = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    this.box = /** @type {HTMLTextAreaElement} */ (this.#part("textarea"));

    this.section.id = operation.id;
    this.#part("h2").textContent = operation.title;
    this.#part(".sentence").textContent = operation.sentence;
    this.#part(".takes").textContent = operation.takes ?? "";
    this.#part("label").hidden = !operation.takes;
    this.#addExamples();
    this.#part("[name=send]").addEventListener("click", () => this.#sendNew());
    this.#part("[name=again]").addEventListener("click", () => this.#sendAgain());
    this.followGame();
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.section.querySelector(selector));
  }

  #addExamples() {
    const examples = Object.entries(this.operation.examples);
    this.box.value = examples[0]?.[1] ?? "";
    if (examples.length < 2) return;
    for (const [name, text] of examples) {
      const button = document.createElement("button");
      button.className = "quiet";
      button.textContent = name;
      button.addEventListener("click", () => {
        this.box.value = withCurrentVersion(text);
      });
      this.#part(".examples").append(button);
    }
  }

  #path() {
    const { path } = this.operation;
    return path.replace("{id}", game.id || "{id}").replace("{token}", game.token || "{token}");
  }

  followGame() {
    this.#part(".route").textContent = `${this.operation.method} ${this.#path()}`;
    this.box.value = withCurrentVersion(this.box.value);
  }

  /** Drops what was sent and answered for an earlier game. */
  clear() {
    this.#underWay.abort();
    this.#lastCall = undefined;
    this.#show("", "");
  }

  /**
   * @param {string} status
   * @param {string} reply
   */
  #show(status, reply) {
    this.#part(".status").textContent = status;
    this.#part(".reply").textContent = reply;
    this.#part(".curl").textContent = this.#lastCall ? curlLine(this.#lastCall) : "";
    this.#part("[name=again]").toggleAttribute("disabled", !this.#lastCall);
  }

  /** @returns {Call} */
  #newCall() {
    const { method, takes } = this.operation;
    const url = new URL(`.${this.#path()}`, home);
    if (takes === "Query") url.search = this.box.value.trim();
    /** @type {Record<string, string>} */
    const headers = { "Accept-Language": inputElement("language").value };
    if (takes !== "Body") return { method, url: url.href, headers };
    headers["Content-Type"] = "application/json";
    return { method, url: url.href, headers, body: this.box.value };
  }

  async #sendNew() {
    const path = this.#path();
    if (path.includes("{")) {
      this.#show(game.id ? "Get a token first, above." : "Start a game first, above.", "");
      return;
    }
    this.#lastReply = undefined;
    await this.#send(this.#newCall());
  }

  async #sendAgain() {
    if (this.#lastCall) await this.#send(this.#lastCall);
  }

  /** @param {Call} call */
  async #send(call) {
    this.#underWay.abort();
    this.#underWay = new AbortController();
    const { signal } = this.#underWay;
    this.#lastCall = call;
    // The old reply stays meanwhile, so that the cards below do not jump.
    this.#show("Waiting for the reply…", this.#part(".reply").textContent ?? "");

    const reply = await fetchReply(call, signal);
    if (signal.aborted) return;
    if (!reply) {
      this.#show("No reply came. It is safe to send the request again.", "");
      return;
    }
    const isSame = reply.text === this.#lastReply?.text;
    this.#lastReply = reply;
    const remark = isSame ? ": the same reply as before. Nothing has changed." : "";
    this.#show(reply.status + remark, laidOut(reply.text));
    carryOn(this, reply);
  }
}

/**
 * @param {Card} card the one that has had the reply
 * @param {Reply} reply
 */
function carryOn(card, reply) {
  const json = parse(reply.text);
  // A 409 brings the current game inside it.
  const { id, commitment, version } = json.game ?? json;
  if (id && id !== game.id) {
    game = { id, commitment, version, token: "" };
    for (const other of cards.filter((each) => each !== card)) other.clear();
  }
  if (commitment === game.commitment) game.version = version;
  if (json.token) game.token = json.token;
  for (const each of cards) each.followGame();
}

const cards = OPERATIONS.map((operation) => new Card(operation));
element("operations").append(...cards.map((card) => card.section));
