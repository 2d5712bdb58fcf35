// The model for Node, which has no WebSocket of its own before version 22.

import { WebSocket } from "ws";
import { connect as connectWith, type Options, type Realm } from "./index.js";

export * from "./index.js";

export function connect(options: Options): Promise<Realm> {
  return connectWith({ socket: (url) => new WebSocket(url), ...options });
}
