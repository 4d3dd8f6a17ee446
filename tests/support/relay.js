// A TCP relay on loopback, whose open connections can be spoiled. Later ones work as usual.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { sleep, until } from "./tools.js";

export async function startRelay(targetPort, { msToConnect = 0 } = {}) {
  const pairs = [];
  const relay = createServer(async (near) => {
    const far = connect(targetPort, "127.0.0.1");
    for (const socket of [near, far]) socket.unref().on("error", () => {});
    await sleep(msToConnect);
    near.pipe(far).pipe(near);
    pairs.push([near, far]);
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");

  /** Nothing passes either way, as when a NAT has forgotten a connection. */
  function silence() {
    for (const socket of pairs.splice(0).flat()) socket.unpipe().resume();
  }

  function loseReplies() {
    for (const [, far] of pairs.splice(0)) far.unpipe().resume();
  }

  /** Returns a function that lets the requests arrive after all, and waits until they have run. */
  function delayRequests() {
    const delayed = pairs.splice(0).map(([near, far]) => {
      const chunks = [];
      far.unpipe().resume();
      near.unpipe().resume();
      near.on("data", (chunk) => chunks.push(chunk));
      return { far, chunks };
    });
    async function deliver({ far, chunks }) {
      far.end(Buffer.concat(chunks));
      await until(() => far.closed, "the database to hang up");
    }
    return () => Promise.all(delayed.map(deliver));
  }

  return { port: relay.address().port, silence, loseReplies, delayRequests };
}
