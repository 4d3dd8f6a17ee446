// A proxy that lets the server act on every request, and then spoils every other reply.
import { once } from "node:events";
import { createServer, request } from "node:http";

const SPOILS = [
  function lost(outgoing) {
    outgoing.destroy();
  },
  function cutShort(outgoing, reply, body) {
    outgoing.writeHead(reply.statusCode, reply.headers);
    outgoing.write(body.subarray(0, body.length / 2), () => outgoing.destroy());
  },
  function badGateway(outgoing) {
    outgoing.writeHead(502).end("<h1>Bad Gateway</h1>");
  },
  function signInPage(outgoing) {
    outgoing.writeHead(200).end("<h1>Sign in to this network</h1>");
  },
  function errorWithItsOwnCode(outgoing) {
    outgoing.writeHead(404, { "Content-Type": "application/json" });
    outgoing.end('{"status": 404, "code": "no_route", "detail": "There is no such upstream."}');
  },
  function emptyRefusal(outgoing) {
    outgoing.writeHead(429).end();
  },
];

/** `spoiled` has the name of each kind of harm that has been done. */
export async function startSpoiler(server) {
  const spoiled = new Set();
  const countsByRoute = new Map();
  let harms = 0;

  async function passOn(incoming, outgoing) {
    const { method, url, headers } = incoming;
    const [reply] = await once(
      incoming.pipe(request(server.url + url, { method, headers })),
      "response",
    );
    const body = Buffer.concat(await reply.toArray());

    // Each route has its own count, so that one client's requests cannot shield another's.
    const route = url.split("?")[0];
    const count = countsByRoute.get(route) ?? 0;
    countsByRoute.set(route, count + 1);
    if (count % 2 === 1) {
      outgoing.writeHead(reply.statusCode, reply.headers).end(body);
      return;
    }
    const spoil = SPOILS[harms % SPOILS.length];
    harms++;
    spoiled.add(spoil.name);
    spoil(outgoing, reply, body);
  }

  const proxy = createServer(passOn).listen(0, "127.0.0.1").unref();
  await once(proxy, "listening");
  return { address: `127.0.0.1:${proxy.address().port}`, spoiled };
}
