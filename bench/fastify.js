// The usual choice: node fastify.js PORT. The three routes of a game on Fastify, with a Map and
// schemas, giving the same replies and headers as the server.
import { createHash, randomBytes } from "node:crypto";
import Fastify from "fastify";

/**
 * @typedef {{id: string, size: number, status: string, success: boolean, attempts: number,
 *   map: string[], steps: {move: string, safe: boolean}[], version: number, commitment: string,
 *   expires_at: string, reveal?: object, secret: {bridge: string, salt: string}, last?: string}} Game
 */

/** @type {Map<string, Game>} */
const games = new Map();
const app = Fastify();

const [string, integer, boolean] = ["string", "integer", "boolean"].map((type) => ({ type }));
/** @type {(properties: object, required?: string[]) => object} */
const object = (properties, required = []) => ({ type: "object", properties, required });
const response = {
  "2xx": object({
    id: string,
    size: integer,
    status: string,
    success: boolean,
    attempts: integer,
    map: { type: "array", items: string },
    steps: { type: "array", items: object({ move: string, safe: boolean }) },
    version: integer,
    commitment: string,
    expires_at: string,
    reveal: object({ bridge: string, salt: string }),
  }),
};

const headers = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "Location, Retry-After",
};

/** @param {Game} game */
function refresh(game) {
  game.map = ["U", "D"].map((side) => {
    const cells = game.steps.map(({ move, safe }) => (move !== side ? " " : safe ? "O" : "X"));
    return `[ ${cells.join(" | ")} ]`;
  });
  game.success = game.status === "won";
  game.expires_at = `${new Date(Date.now() + 86400_000).toISOString().slice(0, 19)}Z`;
  if (game.success || game.status === "quit") game.reveal = game.secret;
  return game;
}

const size = { type: "integer", minimum: 3, maximum: 20 };
app.post("/games", { schema: { body: object({ size }, ["size"]), response } }, (request, reply) => {
  const { size } = request.body;
  const random = randomBytes(32 + size);
  const [id, salt] = [random.toString("hex", 0, 16), random.toString("hex", 16, 32)];
  const bridge = Array.from(random.subarray(32), (byte) => "DU"[byte & 1]).join("");
  const commitment = createHash("sha256").update(`${salt}:${bridge}`).digest("hex");
  const game = { id, size, status: "playing", attempts: 1, steps: [], version: 0, commitment };
  games.set(id, Object.assign(game, { secret: { bridge, salt } }));
  reply.code(201).headers(headers).header("location", `/games/${id}`).send(refresh(game));
});

/**
 * @param {string} route
 * @param {string} member
 * @param {string[]} actions
 * @param {string} status the one that allows them
 * @param {(game: Game, action: string) => void} apply
 */
function turn(route, member, actions, status, apply) {
  const body = object({ [member]: { enum: actions }, version: integer }, [member]);
  app.post(`/games/:id/${route}`, { schema: { body, response } }, (request, reply) => {
    const game = games.get(request.params.id);
    const { [member]: action, version = game?.version } = request.body;
    reply.headers(headers);
    if (!game) return reply.code(404).send({ code: "game_not_found" });
    if (version === game.version - 1 && action === game.last) return reply.send(game);
    if (version !== game.version || game.status !== status) return reply.code(409).send({});
    apply(game, action);
    game.version++;
    game.last = action;
    return reply.send(refresh(game));
  });
}

turn("moves", "move", ["U", "D"], "playing", (game, move) => {
  const safe = move === game.secret.bridge[game.steps.length];
  game.steps.push({ move, safe });
  if (!safe) game.status = "fell";
  else if (game.steps.length === game.size) game.status = "won";
});

turn("retry", "command", ["R", "Q"], "fell", (game, command) => {
  game.status = command === "Q" ? "quit" : "playing";
  if (command === "R") Object.assign(game, { steps: [], attempts: game.attempts + 1 });
});

await app.listen({ host: "127.0.0.1", port: Number(process.argv[2]) });
