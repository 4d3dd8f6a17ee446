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

  /**
   * Holds back the first request that has this text, and all that follows on its connection.
   * Returns a function that lets them arrive after all, and waits until they have run.
   */
  function delayRequestWith(text) {
    const heldChunks = [];
    let recipient = null;
    for (const [near, far] of pairs.splice(0)) {
      near.unpipe().resume();
      near.on("data", (chunk) => {
        if (!recipient && chunk.includes(text)) recipient = far;
        if (far === recipient) heldChunks.push(chunk);
        else far.write(chunk);
      });
    }
    return async function deliver() {
      recipient.unpipe().resume();
      recipient.end(Buffer.concat(heldChunks));
      await until(() => recipient.closed, "the database to hang up");
    };
  }

  return { port: relay.address().port, silence, loseReplies, delayRequestWith };
}
