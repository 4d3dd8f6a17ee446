// The peer: bun bun.js PORT [FILE]. The three routes of a game on Bun.serve, with a Map, giving the
// same replies and headers as the server. Given a file, it commits each change there before it
// answers. It expires nothing, and has no rate limit.
import { openStore } from "./bun-sqlite.js";

/**
 * @typedef {{id: string, size: number, status: string, success: boolean, attempts: number,
 *   map: string[], steps: {move: string, safe: boolean}[], version: number, commitment: string,
 *   expires_at: string, falls: number[], reveal?: object}} Game
 * @typedef {{game: Game, bridge: string, salt: string, last?: string, serial?: number}} Entry
 */

/** @type {Map<string, Entry>} */
const games = new Map();

const [port, file] = process.argv.slice(2);
const commit = file ? openStore(file) : undefined;

const headers = new Headers({
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "content-type": "application/json",
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "Location, Retry-After",
});

/** @type {(body: object, status?: number) => Response} */
const reply = (body, status = 200) =>
  new Response(`${JSON.stringify(body)}\n`, { status, headers });

/** @param {Entry} entry */
function refresh({ game, bridge, salt }) {
  let upper = "";
  let lower = "";
  for (const { move, safe } of game.steps) {
    const mark = safe ? "O" : "X";
    const bar = upper && " | ";
    upper += bar + (move === "U" ? mark : " ");
    lower += bar + (move === "D" ? mark : " ");
  }
  game.map = [`[ ${upper} ]`, `[ ${lower} ]`];
  game.success = game.status === "won";
  game.expires_at = `${new Date(Date.now() + 86400_000).toISOString().slice(0, 19)}Z`;
  if (game.success || game.status === "quit") game.reveal = { bridge, salt };
  return game;
}

/** @param {Request} request */
async function create(request) {
  const { size } = await request.json();
  if (!Number.isInteger(size) || size < 3 || size > 20) return reply({ code: "invalid_size" }, 400);
  const random = crypto.getRandomValues(Buffer.allocUnsafe(32 + size));
  const id = random.toString("hex", 0, 16);
  const salt = random.toString("hex", 16, 32);
  const bridge = Array.from(random.subarray(32), (byte) => "DU"[byte & 1]).join("");
  const commitment = Bun.CryptoHasher.hash("sha256", `${salt}:${bridge}`, "hex");
  const game = {
    id,
    size,
    status: "playing",
    success: false,
    attempts: 1,
    map: [],
    steps: [],
    version: 0,
    commitment,
    expires_at: "",
    falls: [],
  };
  const entry = { game, bridge, salt, last: undefined, serial: 0 };
  games.set(id, entry);
  const response = reply(refresh(entry), 201);
  response.headers.set("location", `/games/${id}`);
  if (commit) await commit(entry);
  return response;
}

/**
 * @param {string} member
 * @param {string[]} actions
 * @param {string} status the one that allows them
 * @param {(entry: Entry, action: string) => void} apply
 */
const turn = (member, actions, status, apply) => async (request) => {
  const body = await request.json();
  const entry = games.get(request.params.id);
  const action = body[member];
  if (!actions.includes(action)) return reply({ code: `invalid_${member}` }, 400);
  if (!entry) return reply({ code: "game_not_found" }, 404);
  const { game } = entry;
  const version = body.version ?? game.version;
  const isResend = version === game.version - 1 && action === entry.last;
  const applies = version === game.version && game.status === status;
  if (applies) {
    apply(entry, action);
    game.version++;
    entry.last = action;
    refresh(entry);
  }
  const response = applies || isResend ? reply(game) : reply({ game }, 409);
  // A refusal shows the game too, and that may be a state which is not yet committed.
  if (commit) await commit(entry);
  return response;
};

const move = turn("move", ["U", "D"], "playing", ({ game, bridge }, side) => {
  const safe = side === bridge[game.steps.length];
  const tile = game.steps.push({ move: side, safe });
  if (!safe && game.falls.length < 24) game.falls.push(tile);
  if (!safe || tile === game.size) game.status = safe ? "won" : "fell";
});

const retry = turn("command", ["R", "Q"], "fell", ({ game }, command) => {
  game.status = command === "Q" ? "quit" : "playing";
  if (command === "Q") return;
  game.steps = [];
  game.attempts++;
});

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(port),
  development: false,
  routes: {
    "/games": { POST: create },
    "/games/:id/moves": { POST: move },
    "/games/:id/retry": { POST: retry },
  },
  fetch: () => reply({ code: "route_not_found" }, 404),
});
