// A proxy that lets the server act on every request, and then spoils every other reply.
import { once } from "node:events";
import { createServer, request } from "node:http";

// A page on another origin could not read a proxy's own reply without this.
const OPEN = { "Access-Control-Allow-Origin": "*" };

const HARMS = [
  function reset(outgoing) {
    outgoing.socket.resetAndDestroy();
  },
  function cutShort(outgoing, reply, body) {
    outgoing.writeHead(reply.statusCode, reply.headers);
    outgoing.write(body.subarray(0, body.length / 2), () => outgoing.destroy());
  },
  function badGateway(outgoing) {
    outgoing.writeHead(502, OPEN).end("<h1>Bad Gateway</h1>");
  },
  function signInPage(outgoing) {
    outgoing.writeHead(200, OPEN).end("<h1>Sign in to this network</h1>");
  },
  function errorWithItsOwnCode(outgoing) {
    outgoing.writeHead(404, { ...OPEN, "Content-Type": "application/json" });
    outgoing.end('{"status": 404, "code": "no_route", "detail": "There is no such upstream."}');
  },
  function emptyRefusal(outgoing) {
    outgoing.writeHead(429, OPEN).end();
  },
];

/** The reply to the first move never comes. That is done once, since it costs a whole timeout. */
export async function startSpoiler(server) {
  const countsByRoute = new Map();
  let harmsDone = 0;
  let hasSwallowed = false;
  let revealed;

  function isToBeSpoiled({ method, url }) {
    if (method === "OPTIONS") return false;
    // Each route has its own count, so that one client's requests cannot shield another's.
    const route = url.split("?")[0];
    const count = countsByRoute.get(route) ?? 0;
    countsByRoute.set(route, count + 1);
    return count % 2 === 0;
  }

  async function passOn(incoming, outgoing) {
    const { method, url, headers } = incoming;
    const sent = incoming.pipe(request(server.url + url, { method, headers }));
    const [reply] = await once(sent, "response");
    const body = Buffer.concat(await reply.toArray());
    revealed ??= `${body}`.match(/"bridge":"([UD]+)"/)?.[1];

    if (!isToBeSpoiled(incoming)) {
      outgoing.writeHead(reply.statusCode, reply.headers).end(body);
    } else if (url.endsWith("/moves") && !hasSwallowed) {
      hasSwallowed = true;
    } else {
      HARMS[harmsDone % HARMS.length](outgoing, reply, body);
      harmsDone++;
    }
  }

  const proxy = createServer(passOn).listen(0, "127.0.0.1").unref();
  await once(proxy, "listening");
  return {
    address: `127.0.0.1:${proxy.address().port}`,
    /** The first bridge that a reply has revealed. */
    revealed: () => revealed,
    harmsLeft: () => HARMS.slice(harmsDone).map(({ name }) => name),
    close: () => proxy.close(),
  };
}
