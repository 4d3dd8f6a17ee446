// The machine's Chromium, which can reach nothing but loopback.
import { chromium } from "playwright-core";
import { output } from "../support/tools.js";

// A name for loopback that the browser does not treat as a secure context.
export const PLAIN_HOST = "plain.test";

export function launchChromium() {
  const rules = [
    `MAP ${PLAIN_HOST} 127.0.0.1`,
    "MAP localhost 127.0.0.1",
    "MAP * ~NOTFOUND",
    "EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({
    executablePath: output("sh", ["-c", "command -v chromium"]),
    args: [`--host-resolver-rules=${rules.join(", ")}`],
  });
}
