// The operations that the page at /docs offers, in the order of a game.

/**
 * @typedef {object} Operation
 * @property {string} id its operationId in openapi.yaml
 * @property {string} title
 * @property {string} method
 * @property {string} path
 * @property {string} sentence
 * @property {"Body" | "Query"} [takes] what the text that can be edited is sent as
 * @property {boolean} [takesTurn] without a version, it acts each time that it is sent
 * @property {Record<string, string>} examples such texts, by name; the first is there at the start
 */

/** @type {Operation[]} */
export const OPERATIONS = [
  {
    id: "createGame",
    title: "Start a game",
    method: "POST",
    path: "/games",
    sentence:
      "A bridge has 3 to 20 tiles, and a seed gives everyone the same one. Sending this again " +
      "starts a second, harmless game.",
    takes: "Body",
    examples: {
      Random: '{"size": 3}',
      Seeded: '{"size": 5, "seed": "monday"}',
      "Too long": '{"size": 21}',
    },
  },
  {
    id: "move",
    title: "Step onto the next tile",
    method: "POST",
    path: "/games/{id}/moves",
    sentence:
      "Step until the status is “won” or “fell”. The version makes it safe to send a move " +
      "again: it is made only once.",
    takes: "Body",
    takesTurn: true,
    examples: { Up: '{"move": "U", "version": 0}', Down: '{"move": "D", "version": 0}' },
  },
  {
    id: "retryOrQuit",
    title: "Retry or quit after a fall",
    method: "POST",
    path: "/games/{id}/retry",
    sentence:
      "R goes back to the start of the same bridge. Q ends the game, and reveals the bridge.",
    takes: "Body",
    takesTurn: true,
    examples: { Retry: '{"command": "R", "version": 0}', Quit: '{"command": "Q", "version": 0}' },
  },
  {
    id: "getGame",
    title: "Read the game",
    method: "GET",
    path: "/games/{id}",
    sentence: "This gives the game as it stands, and changes nothing.",
    examples: {},
  },
  {
    id: "createWatchToken",
    title: "Get a token for watchers",
    method: "POST",
    path: "/games/{id}/watch",
    sentence: "Whoever has the id can play. Whoever has a token can only watch.",
    takes: "Body",
    examples: { Empty: "{}" },
  },
  {
    id: "watchGame",
    title: "Watch the game",
    method: "GET",
    path: "/watch/{token}",
    sentence:
      "With “after”, the reply waits for a change, for up to “wait” seconds. Send that, and then " +
      "make a move above.",
    takes: "Query",
    examples: { "At once": "", "Wait for a change": "after=0&wait=25" },
  },
  {
    id: "deleteGame",
    title: "Delete the game",
    method: "DELETE",
    path: "/games/{id}",
    sentence: "A game also expires by itself. Sending this again gets a 404.",
    examples: {},
  },
];
