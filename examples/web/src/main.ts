// Plays a game or, at an address that ends in #watch=TOKEN, watches one.
import { type Action, Api, type Game, Refusal, type WatchedGame } from "./api.js";
import { checkProof } from "./proof.js";

const SIZE = 5;
const ALLOWED: Record<WatchedGame["status"], Action[]> = {
  playing: ["U", "D"],
  fell: ["R", "Q"],
  won: [],
  quit: [],
};

function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function showTrouble(message: string): void {
  element("trouble").textContent = message;
}

async function showGame(game: WatchedGame, commitment: string): Promise<void> {
  showTrouble("");
  element("status").textContent = `Attempt ${game.attempts}: ${game.status}`;
  element("map").textContent = game.map.join("\n");
  element("proof").textContent = await checkProof(game, commitment);
}

/** The buttons work only during this wait, so one action is under way at a time. */
async function nextAction(allowed: Action[]): Promise<Action> {
  const buttons = allowed.map((action) => element<HTMLButtonElement>(action));
  const action = await new Promise<Action>((resolve) => {
    for (const button of buttons) {
      button.disabled = false;
      button.onclick = () => resolve(button.id as Action);
    }
  });
  for (const button of buttons) button.disabled = true;
  return action;
}

/** Returns the game that this tab had before a reload, unless the server has it no more. */
async function readSaved(api: Api, key: string): Promise<Game | undefined> {
  const saved = sessionStorage.getItem(key);
  if (!saved) return undefined;
  const { id, commitment } = JSON.parse(saved);
  try {
    // The proof needs the commitment from the game's start.
    return { ...(await api.read(id)), commitment };
  } catch (error) {
    if (error instanceof Refusal && error.problem.code === "game_not_found") return undefined;
    throw error;
  }
}

async function play(api: Api, seed: string | null): Promise<void> {
  const key = `game:${seed ?? ""}`;
  element("new").onclick = () => sessionStorage.removeItem(key);
  let game = (await readSaved(api, key)) ?? (await api.create(SIZE, seed));
  const { id, commitment } = game;
  sessionStorage.setItem(key, JSON.stringify({ id, commitment }));
  const { token } = await api.makeToken(game);
  const link = element<HTMLAnchorElement>("watch");
  link.href = `#watch=${token}`;
  link.hidden = false;

  await showGame(game, commitment);
  while (!game.reveal) {
    const action = await nextAction(ALLOWED[game.status]);
    game = await api.act(game, action);
    await showGame(game, commitment);
  }
}

async function watch(api: Api, token: string): Promise<void> {
  let game = await api.watch(token);
  const { commitment } = game;
  await showGame(game, commitment);
  while (!game.reveal) {
    game = await api.watch(token, game.version);
    await showGame(game, commitment);
  }
}

const api = new Api(showTrouble);
const token = new URLSearchParams(location.hash.slice(1)).get("watch");
const seed = new URLSearchParams(location.search).get("seed");
const work = token ? watch(api, token) : play(api, seed);
work.catch((error: Error) => showTrouble(error.message));
