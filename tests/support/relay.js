// A TCP relay on loopback, whose open connections can be made to go silent, as a NAT makes them.
import { once } from "node:events";
import { connect, createServer } from "node:net";

export async function startRelay(targetPort) {
  const pairs = [];
  const relay = createServer((near) => {
    const far = connect(targetPort, "127.0.0.1");
    for (const socket of [near, far]) socket.unref().on("error", () => {});
    near.pipe(far).pipe(near);
    pairs.push([near, far]);
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  const silence = () => {
    for (const socket of pairs.splice(0).flat()) socket.unpipe().resume();
  };
  return { port: relay.address().port, silence };
}
