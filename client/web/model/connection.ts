import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import * as wire from "../generated/proto/protocol_pb.js";
import type { Reasons } from "./reasons.js";
import type { Time } from "./time.js";

/** As much of a WebSocket as the model needs. */
export interface Socket {
  binaryType: string;
  send(bytes: Uint8Array): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface Credentials {
  /** The realm's page, such as "http://127.0.0.1:8080". */
  readonly url: string;
  readonly name: string;
  readonly password: string;
  /** Makes the account. */
  readonly create?: boolean;
}

/** @internal */
export interface Listener {
  hear(message: wire.ServerMessage["kind"]): void;
  /** The connection will try again. */
  lose(): void;
  end(reason: string): void;
}

/** The server tells the time every 10 s, so a longer silence means that the way to it is cut. */
const silenceMs = 25_000;
const firstPauseMs = 250;
const longestPauseMs = 5000;

/**
 * Stays logged in: once it has been welcomed, it dials again whenever the socket is lost.
 * @internal
 */
export class Connection {
  #socket: Socket | undefined;
  #cancelTimer: (() => void) | undefined;
  #welcomed = false;
  #pauseMs = firstPauseMs;

  readonly #credentials: Credentials;

  constructor(
    credentials: Credentials,
    private readonly reasons: Reasons,
    private readonly open: (url: string) => Socket,
    private readonly time: Time,
    private readonly listener: Listener,
  ) {
    this.#credentials = credentials;
  }

  dial(): void {
    const { url, name, password, create } = this.#credentials;
    const socket = this.open(new URL("play", url).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      const utf8 = new TextEncoder();
      const value = {
        version: wire.Version.VERSION,
        name: utf8.encode(name),
        password: utf8.encode(password),
        create: !!create && !this.#welcomed,
      };
      if (socket === this.#socket) this.send({ kind: { case: "login", value } });
    });
    socket.addEventListener("message", ({ data }) => {
      if (socket === this.#socket) this.#receive(data);
    });
    for (const failure of ["close", "error"] as const) {
      socket.addEventListener(failure, () => {
        if (socket === this.#socket) this.#lose();
      });
    }
    this.#wait(silenceMs, () => this.#lose());
  }

  send(message: MessageInitShape<typeof wire.ClientMessageSchema>): void {
    this.#socket?.send(
      toBinary(wire.ClientMessageSchema, create(wire.ClientMessageSchema, message)),
    );
  }

  end(reason: string): void {
    this.#hangUp();
    this.listener.end(reason);
  }

  #receive(data: unknown): void {
    let message;
    try {
      if (!(data instanceof ArrayBuffer)) throw new TypeError("not binary");
      message = fromBinary(wire.ServerMessageSchema, new Uint8Array(data)).kind;
    } catch {
      return this.end(this.reasons.otherProtocol);
    }
    this.#wait(silenceMs, () => this.#lose());
    if (message.case === "goodbye") {
      return message.value.comeBack && this.#welcomed
        ? this.#lose()
        : this.end(message.value.reason);
    }
    if (message.case === "welcome") {
      this.#welcomed = true;
      this.#pauseMs = firstPauseMs;
    }
    this.listener.hear(message);
  }

  #lose(): void {
    if (!this.#welcomed) return this.end(this.reasons.unreachable);
    this.#hangUp();
    // At random, or all of a restarted realm's players would come back in the same instant.
    this.#wait(this.#pauseMs * (0.5 + Math.random() / 2), () => this.dial());
    this.#pauseMs = Math.min(2 * this.#pauseMs, longestPauseMs);
    this.listener.lose();
  }

  #hangUp(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#cancelTimer?.();
    socket?.close();
  }

  #wait(ms: number, work: () => void): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.time.after(ms, work);
  }
}
