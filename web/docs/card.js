// The card of one operation: its request, which follows the present game, and its last reply.

/** @import { Call } from "./curl.js" */
/** @import { Operation } from "./operations.js" */
import { copyText } from "../common/clipboard.js";
import { element, inputElement, setText } from "../common/dom.js";
import { curlLine } from "./curl.js";
import { present } from "./present.js";
import { adviceAfterLoss, parse, replyParts, withVersion } from "./requests.js";

/** @typedef {{code: number, status: string, text: string}} Reply */

const DOUBLE_TAP_MS = 300;

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<Reply | undefined>}
 */
async function fetchReply({ url, method, headers, body }, signal) {
  try {
    const response = await fetch(url, { method, headers, body, signal, cache: "no-store" });
    return {
      code: response.status,
      status: `${response.status} ${response.statusText}`.trim(),
      text: await response.text(),
    };
  } catch {
    return undefined;
  }
}

export class Card {
  /** @type {Call | undefined} */
  #lastCall;
  /** @type {Reply | undefined} */
  #reply;
  #status = "";
  #copyLabel = "Copy";
  #lastPressAt = Number.NEGATIVE_INFINITY;
  #underWay = new AbortController();

  /**
   * @param {Operation} operation
   * @param {string} home the server's address
   * @param {(card: Card, reply: Reply) => void} onReply
   */
  constructor(operation, home, onReply) {
    const template = /** @type {HTMLTemplateElement} */ (element("operation"));
    this.operation = operation;
    this.home = home;
    this.onReply = onReply;
    this.section = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    this.box = /** @type {HTMLTextAreaElement} */ (this.#part("textarea"));

    this.section.id = operation.id;
    setText(this.#part("h2"), operation.title);
    setText(this.#part(".sentence"), operation.sentence);
    setText(this.#part(".takes"), operation.takes ?? "");
    this.#part("label").hidden = !operation.takes;
    this.#addExamples();
    this.box.addEventListener("input", () => this.draw());
    this.#part("[name=send]").addEventListener("click", (event) => this.#onSend(event));
    this.#part("[name=again]").addEventListener("click", (event) => this.#onSendAgain(event));
    this.#part("[name=copy]").addEventListener("click", () => this.#copy());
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
      button.value = text;
      setText(button, name);
      button.addEventListener("click", () => {
        this.box.value = text;
        this.followGame();
      });
      this.#part(".examples").append(button);
    }
  }

  #path() {
    const { game, token = "{token}" } = present;
    return this.operation.path.replace("{id}", game?.id ?? "{id}").replace("{token}", token);
  }

  /** @returns {Call | undefined} nothing, while the path lacks its id or its token */
  #newCall() {
    if (this.#path().includes("{")) return undefined;
    const { method, takes } = this.operation;
    const url = new URL(`.${this.#path()}`, this.home);
    if (takes === "Query") url.search = this.box.value.trim();
    /** @type {Record<string, string>} */
    const headers = { "Accept-Language": inputElement("language").value };
    if (takes !== "Body") return { method, url: url.href, headers };
    headers["Content-Type"] = "application/json";
    return { method, url: url.href, headers, body: this.box.value };
  }

  followGame() {
    this.box.value = withVersion(this.box.value, present.game?.version ?? 0);
    this.draw();
  }

  /** Drops what was sent and answered for an earlier game. */
  clear() {
    this.#underWay.abort();
    this.#lastCall = undefined;
    this.#status = "";
    this.#setReply(undefined);
  }

  draw() {
    setText(this.#part(".route"), `${this.operation.method} ${this.#path()}`);
    for (const button of this.#part(".examples").querySelectorAll("button")) {
      const isChosen = withVersion(this.box.value, 0) === button.value;
      button.setAttribute("aria-pressed", `${isChosen}`);
    }
    this.#part("[name=again]").toggleAttribute("disabled", !this.#lastCall);
    setText(this.#part(".repeats"), this.#sayRepeat());
    setText(this.#part(".status"), this.#status);
    this.#part(".reply").classList.toggle("old", this.#isReplyOld());
    this.#drawCurl();
  }

  #drawCurl() {
    const call = this.#newCall();
    const line = call ? curlLine(call) : "";
    if (line !== this.#part(".curl").textContent) this.#copyLabel = "Copy";
    this.#part(".shell").hidden = !call;
    setText(this.#part(".curl"), line);
    setText(this.#part("[name=copy]"), this.#copyLabel);
  }

  #sayRepeat() {
    if (!this.#lastCall) return "";
    const { url, body } = this.#lastCall;
    const sent = body ?? new URL(url).search;
    return `Send again repeats the last request exactly${sent ? `: ${sent}` : "."}`;
  }

  /** A reply is old once it shows a game that has changed since. */
  #isReplyOld() {
    const json = parse(this.#reply?.text ?? "");
    const shown = json.game ?? json;
    if (!shown.commitment) return false;
    return present.isGone === true || shown.version !== present.game?.version;
  }

  /** @param {Reply | undefined} reply */
  #setReply(reply) {
    this.#reply = reply;
    const spans = replyParts(reply?.text ?? "").map(({ text, isMap }) => {
      const span = document.createElement("span");
      span.classList.toggle("map", isMap);
      setText(span, text);
      return span;
    });
    this.#part(".reply").replaceChildren(...spans);
  }

  #copy() {
    this.#copyLabel = copyText(this.#part(".curl")) ? "Copied" : "Selected";
    this.draw();
  }

  /**
   * The reply to the first half of a double click can come before the second, which would then be a
   * new move. Not every browser counts the taps of a finger in `detail`.
   * @param {MouseEvent} event
   */
  #isSecondClick({ detail, timeStamp }) {
    return detail > 1 || timeStamp - this.#lastPressAt < DOUBLE_TAP_MS;
  }

  /** @param {MouseEvent} event */
  async #onSend(event) {
    const call = this.#newCall();
    if (call) {
      await this.#send(event, call);
      return;
    }
    this.#status = present.game ? "Get a token first, above." : "Start a game first, above.";
    this.draw();
  }

  /** @param {MouseEvent} event */
  async #onSendAgain(event) {
    if (this.#lastCall) await this.#send(event, this.#lastCall);
  }

  /**
   * @param {MouseEvent} event
   * @param {Call} call
   */
  async #send(event, call) {
    if (this.#isSecondClick(event)) return;
    this.#lastPressAt = event.timeStamp;
    const replyBefore = call === this.#lastCall ? this.#reply : undefined;
    this.#underWay.abort();
    this.#underWay = new AbortController();
    const { signal } = this.#underWay;
    this.#lastCall = call;
    // The old reply stays meanwhile, so that the cards below do not jump.
    this.#status = "Waiting for the reply…";
    this.draw();

    const reply = await fetchReply(call, signal);
    if (signal.aborted) return;
    this.#status = this.#sayOutcome(call, reply, replyBefore);
    this.#setReply(reply);
    if (reply) this.onReply(this, reply);
    this.draw();
  }

  /**
   * @param {Call} call
   * @param {Reply | undefined} reply
   * @param {Reply | undefined} replyBefore to the same call
   */
  #sayOutcome(call, reply, replyBefore) {
    const advice = adviceAfterLoss(this.operation, call);
    if (!reply) return `No reply came. ${advice}`;
    if (reply.code >= 500) return `${reply.status}. ${advice}`;
    if (reply.text !== replyBefore?.text) return reply.status;
    return `${reply.status}: the same reply as before. Nothing has changed.`;
  }
}
