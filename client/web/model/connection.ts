import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import * as wire from "../generated/proto/protocol_pb.js";
import { BriefReader, spellOutWords } from "./brief.js";
import { decodeOnward, type Onward } from "./onward.js";
import { Pulse } from "./pulse.js";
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
  readonly name?: string;
  readonly password?: string;
  /** In place of both: the `pass` of an `Onward`. It works once, so it also asks for a token. */
  readonly pass?: string;
  /** Makes the account. */
  readonly create?: boolean;
  /** Asks for a token, and forgets the password once it has one. */
  readonly wantToken?: boolean;
  /** In place of the password: the `token` of an earlier Realm. */
  readonly token?: string;
  /** The `login` of an earlier Realm. This one is then refused if a later has the character. */
  readonly resumes?: string;
  /** Both sides give the socket up after so long a silence, and `isStalled` warns before that. */
  readonly maxSilenceMs?: number;
}

/** @internal */
export interface Listener {
  hear(message: wire.ServerMessage["kind"]): void;
  stall(isStalled: boolean): void;
  /** The connection will try again. The reason is the server's, if it gave one. */
  lose(reason: string): void;
  end(reason: string): void;
}

/** The server tells the time every 10 s, so a longer silence means that the way to it is cut. */
const usualSilenceMs = 25_000;
const firstPauseMs = 250;
const longestPauseMs = 5000;
/** How long the server has to answer `quit`. */
const farewellMs = 2000;

/**
 * Stays logged in: once it has been welcomed, or told to come back, it dials again whenever the
 * socket is lost.
 * @internal
 */
export class Connection {
  /** Empty if it has none. */
  token: string;
  password: string;
  /** Zero before the first Welcome, and with a server too old to count logins or answer pings. */
  login: bigint;
  /** Whether the server's last word was that no token of this login works any more. */
  isRevoked = false;
  /** From the server's last word. */
  onward: Onward | undefined;

  readonly #credentials: Omit<Credentials, "name" | "password" | "pass">;
  readonly #briefReader = new BriefReader();
  #name: string;
  /** Kept until there is a token. A realm that gives none then says why it works no more. */
  #pass: string;
  #socket: Socket | undefined;
  #pulse: Pulse | undefined;
  #cancelTimer: (() => void) | undefined;
  #hasAccount: boolean;
  #persists: boolean;
  #isPinging = false;
  #isLeaving = false;
  #pauseMs = firstPauseMs;

  constructor(
    { name = "", password = "", pass = "", ...credentials }: Credentials,
    private readonly reasons: Reasons,
    private readonly open: (url: string) => Socket,
    private readonly time: Time,
    private readonly listener: Listener,
  ) {
    this.#credentials = credentials;
    this.#name = name;
    this.#pass = pass;
    this.password = password;
    this.token = credentials.token ?? "";
    this.login = BigInt(credentials.resumes ?? 0);
    this.#hasAccount = !credentials.create;
    this.#persists = this.login > 0n;
  }

  dial(): void {
    const { url, maxSilenceMs } = this.#credentials;
    const socket = this.open(new URL("play", url).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      if (socket === this.#socket) this.#logIn();
    });
    socket.addEventListener("message", ({ data }) => {
      if (socket === this.#socket) this.#receive(data);
    });
    for (const failure of ["close", "error"] as const) {
      socket.addEventListener(failure, () => {
        if (socket === this.#socket) this.#lose();
      });
    }
    // A call that was made with no signal may hang on long after the signal is back.
    this.#wait((this.#persists && maxSilenceMs) || usualSilenceMs, () => this.#lose());
  }

  send(message: MessageInitShape<typeof wire.ClientMessageSchema>): void {
    this.#socket?.send(
      toBinary(wire.ClientMessageSchema, create(wire.ClientMessageSchema, message)),
    );
  }

  /** Returns a function to call with the answer to what has just been sent. */
  expect(): (() => void) | undefined {
    return this.#pulse?.expect();
  }

  /** Ends at the server's next Goodbye, or soon without one. */
  leave(): void {
    this.#isLeaving = true;
    this.token = "";
    this.#wait(farewellMs, () => this.end(""));
  }

  end(reason: string): void {
    this.#hangUp();
    this.listener.end(this.#isLeaving ? "" : reason);
  }

  #logIn(): void {
    const { wantToken = false, maxSilenceMs = 0 } = this.#credentials;
    const utf8 = new TextEncoder();
    const value = {
      version: wire.Version.VERSION,
      newestVersion: wire.Version.VERSION_2,
      name: utf8.encode(this.#name),
      password: utf8.encode(this.password),
      pass: utf8.encode(this.#pass),
      create: !this.#hasAccount,
      wantToken: wantToken || this.token !== "" || this.#pass !== "",
      token: base64Decode(this.token),
      resumes: this.login,
      maxSilenceMs,
    };
    this.send({ kind: { case: "login", value } });
    this.#listen();
  }

  #receive(data: unknown): void {
    let message: wire.ServerMessage["kind"];
    try {
      if (!(data instanceof ArrayBuffer)) throw new TypeError("not binary");
      message = fromBinary(wire.ServerMessageSchema, new Uint8Array(data)).kind;
      if (message.case === "briefPacket") {
        message = { case: "packet", value: this.#briefReader.expand(message.value) };
      }
    } catch {
      return this.end(this.reasons.otherProtocol);
    }
    if (message.case === "goodbye") return this.#hearGoodbye(message.value);
    if (message.case === "welcome") this.#hearWelcome(message.value);
    if (message.case === "text") spellOutWords(message.value);
    if (message.case === "pong") this.#pulse?.hearPong(message.value);
    // A hidden tab's timers may not run for a minute, so the server prompts it with the time.
    if (message.case === "clock" && this.#isPinging) this.#pulse?.beat();
    this.#listen();
    this.listener.hear(message);
  }

  /** A second one on the same socket follows a change of password. */
  #hearWelcome({ account, token, login }: wire.Welcome): void {
    const { maxSilenceMs } = this.#credentials;
    this.#hasAccount = this.#persists = true;
    this.#pauseMs = firstPauseMs;
    this.login = login;
    if (this.#pass !== "") this.#name = account;
    if (token.length > 0) [this.token, this.password, this.#pass] = [base64Encode(token), "", ""];
    if (!maxSilenceMs || this.#pulse) return;
    this.#pulse = new Pulse(
      this.time,
      maxSilenceMs,
      (ping) => this.send({ ping }),
      (isStalled) => this.listener.stall(isStalled),
    );
    this.#isPinging = login > 0n;
    if (this.#isPinging) this.#pulse.beat();
  }

  #hearGoodbye({ reason, comeBack, tokenVoid, onward }: wire.Goodbye): void {
    this.isRevoked = tokenVoid;
    if (tokenVoid) this.token = "";
    if (onward && !this.#isLeaving) this.onward = decodeOnward(onward);
    if (onward || !comeBack) return this.end(reason);
    this.#persists = true;
    this.#lose(reason);
  }

  #listen(): void {
    const ms = (this.#isPinging && this.#credentials.maxSilenceMs) || usualSilenceMs;
    if (!this.#isLeaving) this.#wait(ms, () => this.#lose());
  }

  #lose(reason = ""): void {
    if (!this.#persists || this.#isLeaving) return this.end(this.reasons.unreachable);
    this.#hangUp();
    // At random, or all of a restarted realm's players would come back in the same instant.
    this.#wait(this.#pauseMs * (0.5 + Math.random() / 2), () => this.dial());
    this.#pauseMs = Math.min(2 * this.#pauseMs, longestPauseMs);
    this.listener.lose(reason);
  }

  #hangUp(): void {
    const socket = this.#socket;
    this.#pulse?.stop();
    this.#socket = this.#pulse = undefined;
    this.#isPinging = false;
    this.#cancelTimer?.();
    socket?.close();
  }

  #wait(ms: number, work: () => void): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.time.after(ms, work);
  }
}
