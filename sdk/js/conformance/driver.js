// `tandem client` on this SDK's public API, as far as the conformance suite needs: see ../../conformance/README.md.

import { parseArgs } from "node:util";
import { connect, TandemError } from "tandem-client/tandem.min.js";
import { clientOps } from "./client-ops.js";
import { failure, follow, print } from "./events.js";
import { roomOps } from "./room-ops.js";

const frameLength = 8;

const text = { type: "string" };
const { values: flags, positionals: [address] } = parseArgs({
  allowPositionals: true,
  options: { app: text, name: text, "app-version": text, "host-key": text, token: text },
});
const client = connect(address, { app: flags.app, name: flags.name, version: flags["app-version"], hostKey: flags["host-key"], token: flags.token });
const frames = setInterval(() => client.poll(), frameLength);

let ops;
const general = clientOps(client, (room) => {
  const trackers = new Map();
  ops = roomOps(room, trackers);
  follow(room, trackers);
});

async function answer(request) {
  try {
    if (!(request.op in general) && !client.room) throw new TandemError("not_in_room", "join a room first");
    print({ id: request.id, ok: true, ...(await (general[request.op] ?? ops[request.op])(request)) });
  } catch (error) {
    if (!(error instanceof TandemError)) throw error;
    print({ id: request.id, ok: false, ...failure(error) });
  }
}

// Node's readline would also end a line at U+2028, which JSON allows in a string.
async function* lines() {
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const parts = (rest + chunk).split("\n");
    rest = parts.pop();
    yield* parts;
  }
}

const open = new Set();
for await (const line of lines()) {
  const answered = answer(JSON.parse(line)).then(() => open.delete(answered));
  open.add(answered);
}
client.unpause();
await Promise.all(open);
clearInterval(frames);
await client.close();
