// The game's API, with the rule that keeps a move from being lost or doubled.
import createClient from "openapi-fetch";
import type { components, paths } from "./bridge.js";

const SERVER = "/bridge";
const TIMEOUT_MS = 10_000;
const WATCH_SECONDS = 8; // A watcher's wait must end before the timeout does.
const PAUSES_MS = [250, 500, 1000, 2000, 4000, 8000, 8000];

type Schemas = components["schemas"];
export type Game = Schemas["Game"];
export type WatchedGame = Schemas["WatchedGame"];
export type Action = Schemas["Side"] | Schemas["Command"];

type Reply<T> = { data?: T; error?: Schemas["Problem"]; response: Response };
type Send<T> = (signal: AbortSignal) => Promise<Reply<T>>;

/** The game's own server has refused a request, so sending it again would not help. */
export class Refusal extends Error {
  problem: Schemas["Problem"];

  constructor(problem: Schemas["Problem"]) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** Any other error than a Refusal means that nobody knows whether the request has landed. */
async function sendOnce<T extends object>(send: Send<T>): Promise<T> {
  const { data, error, response } = await send(AbortSignal.timeout(TIMEOUT_MS));
  if (data && ("commitment" in data || "token" in data)) return data;
  // Only the game's server starts a detail with [ERROR]. Any other reply is a proxy's.
  if (!error?.detail?.startsWith("[ERROR]")) {
    throw new Error(`a ${response.status} that is not the game's`);
  }
  throw error.status < 500 ? new Refusal(error) : new Error(error.detail);
}

export class Api {
  #client = createClient<paths>({ baseUrl: SERVER });
  #onRetry: (message: string) => void;

  constructor(onRetry: (message: string) => void) {
    this.#onRetry = onRetry;
  }

  /** The same size and seed give everyone the same bridge. */
  create(size: number, seed: string | null = null): Promise<Game> {
    const body = { size, seed };
    return this.#settle((signal) => this.#client.POST("/games", { body, signal }));
  }

  /** A game that has expired gives a Refusal whose code is game_not_found. */
  read(id: string): Promise<Game> {
    const params = { path: { id } };
    return this.#settle((signal) => this.#client.GET("/games/{id}", { params, signal }));
  }

  /** The version makes it safe to send this again. */
  async act({ id, version }: Game, action: Action): Promise<Game> {
    const params = { path: { id } };
    try {
      return await this.#settle((signal) => {
        if (action === "U" || action === "D") {
          const body = { move: action, version };
          return this.#client.POST("/games/{id}/moves", { params, body, signal });
        }
        const body = { command: action, version };
        return this.#client.POST("/games/{id}/retry", { params, body, signal });
      });
    } catch (error) {
      // A 409 brings the game as it stands.
      if (error instanceof Refusal && error.problem.game) return error.problem.game;
      throw error;
    }
  }

  makeToken({ id }: Game): Promise<Schemas["WatchToken"]> {
    const params = { path: { id } };
    return this.#settle((signal) => this.#client.POST("/games/{id}/watch", { params, signal }));
  }

  /** Given the version that it knows, a watcher waits for another. */
  watch(token: string, after?: number): Promise<WatchedGame> {
    const query = after === undefined ? {} : { after, wait: WATCH_SECONDS };
    const params = { path: { token }, query };
    return this.#settle((signal) => this.#client.GET("/watch/{token}", { params, signal }));
  }

  /** Sends the same request until the game's server answers it, or the pauses run out. */
  async #settle<T extends object>(send: Send<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await sendOnce(send);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        const cause = error instanceof Error ? error.message : `${error}`;
        const pause = PAUSES_MS[tries - 1];
        if (!pause) throw new Error(`Gave up on ${SERVER} after ${tries} tries: ${cause}`);
        this.#onRetry(`Trying ${SERVER} again: ${cause}`);
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }
}
