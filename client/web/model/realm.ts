import { create, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "../generated/proto/protocol_pb.js";
import { type Cell, diagonals, directions } from "./cell.js";
import { Character } from "./character.js";
import { GameClock } from "./clock.js";
import { type Answer, Commands } from "./commands.js";
import { Cues } from "./cues.js";
import { DeclaredCommands } from "./declared.js";
import { decodeId } from "./decode.js";
import { Ghosts } from "./ghosts.js";
import { InteractionManager } from "./interaction/interactions.js";
import { Items } from "./items.js";
import { Health } from "./kit.js";
import { type Credentials, Connection, type Socket } from "./connection.js";
import { MapCache } from "./map.js";
import { Menus, type Reply } from "./menus.js";
import type { GameObject, State } from "./object.js";
import { ObjectCache } from "./objects.js";
import type { Onward } from "./onward.js";
import { type Channel, Overlays } from "./overlays.js";
import { Panel } from "./panel.js";
import { Party } from "./party.js";
import { type Reasons, reasonsOf } from "./reasons.js";
import { Receipts } from "./receipts.js";
import { Herald, Signal } from "./signal.js";
import { realTime, type Time } from "./time.js";
import { walk, type WalkOptions } from "./walk.js";

export interface Options extends Credentials {
  /** Opens a WebSocket, in place of the platform's. */
  readonly socket?: (url: string) => Socket;
  /** Hears what subscribers throw, in place of the console. */
  readonly onError?: (error: unknown) => void;
  /** In place of the English ones. */
  readonly reasons?: Partial<Reasons>;
  /** Hears that the first login will be tried again, and the server's reason if it gave one. */
  readonly onRetry?: (reason: string) => void;
  /** Ends the login, or later the Realm, as `close` does. */
  readonly signal?: AbortSignal;
  /** @internal */
  readonly time?: Time;
}

export type Status = "connecting" | "playing" | "reconnecting" | "closed";

/** Plain text for the player to read. */
export interface Message {
  readonly text: string;
  readonly isRefusal: boolean;
  /** If it reports what somebody said. The speaker is an id. */
  readonly speech:
    | { readonly channel: Channel; readonly speaker: string; readonly words: string }
    | undefined;
}

type Extras = Partial<{
  input: { serial: number; heldMs: number };
  answer: Reply;
  accountChange: MessageInitShape<typeof wire.AccountChangeSchema>;
}>;

const utf8 = new TextEncoder();
const channels: readonly Channel[] = ["aloud", "whisper", "party", "named"];
/** What is left of the server's limit on a message. */
const mostLineBytes = 1950;
const hitMs = 900;

/** One player's view of a realm, and the root of all state. It outlives the loss of its socket. */
export class Realm {
  readonly objects: ObjectCache;
  readonly overlays: Overlays;
  readonly map: MapCache;
  readonly character: Character;
  readonly items: Items;
  readonly interactions: InteractionManager;
  readonly party: Party;
  readonly clock: GameClock;
  readonly menus: Menus;
  readonly panel: Panel;
  readonly commands: DeclaredCommands;
  readonly cues: Cues;

  readonly told: Signal<[message: Message]>;
  /** What was told during the login, before anybody could subscribe. */
  readonly toldAtLogin: Message[] = [];
  /** A packet has been applied, and all the signals that it raised have been heard. */
  readonly updated: Signal;
  /** The reason is for "closed". */
  readonly statusChanged: Signal<[status: Status, reason: string]>;
  readonly stalledChanged: Signal<[isStalled: boolean]>;
  /** The server has given a new `token`, after a change of password. */
  readonly tokenChanged: Signal;

  readonly #herald: Herald;
  readonly #time: Time;
  readonly #reasons: Reasons;
  readonly #connection: Connection;
  readonly #ghosts: Ghosts;
  readonly #pending = new Commands();
  #receipts = new Receipts();
  #schema = create(wire.SchemaSchema);
  #welcome = create(wire.WelcomeSchema);
  #status: Status = "connecting";
  #isStalled = false;

  /** @internal */
  constructor(options: Options) {
    const { onError, onRetry } = options;
    const herald = new Herald(onError ?? console.error);

    this.#herald = herald;
    this.#time = options.time ?? realTime;
    this.#reasons = reasonsOf(options.url, options.reasons);
    this.overlays = new Overlays(herald, this.#time);
    this.objects = new ObjectCache(herald, this.overlays);
    this.map = new MapCache(herald);
    this.character = new Character(herald, this.objects, this.map);
    this.items = new Items(herald, this.objects, this.character);
    this.interactions = new InteractionManager(herald, this.#time, this, {
      command: (line, objects, input, onAnswer) => this.#send(line, objects, onAnswer, { input }),
      sendGuesses: () => this.#connection.send({ guesses: this.interactions.takeGuesses() }),
    });
    this.party = new Party(herald, this.objects);
    this.clock = new GameClock(this.#time);
    this.menus = new Menus(herald, (reply) => this.#answer(reply));
    this.panel = new Panel(herald, this.#time);
    this.commands = new DeclaredCommands(this.character, () => this.role);
    this.cues = new Cues(herald);
    this.told = new Signal(herald);
    this.updated = new Signal(herald);
    this.statusChanged = new Signal(herald);
    this.stalledChanged = new Signal(herald);
    this.tokenChanged = new Signal(herald);
    this.#ghosts = new Ghosts(this.objects);
    this.objects.changed.on((object, before) => this.#showHit(object, before));
    const open = options.socket ?? openSocket;
    this.#connection = new Connection(options, this.#reasons, open, this.#time, {
      hear: (message) => herald.batch(() => this.#hear(message)),
      stall: (isStalled) => herald.batch(() => this.#setStalled(isStalled)),
      lose: (reason) =>
        herald.batch(() => {
          const isFirst = this.#status === "connecting";
          this.#interrupt(isFirst ? "connecting" : "reconnecting", "");
          if (isFirst) herald.queue(() => onRetry?.(reason));
        }),
      end: (reason) => herald.batch(() => this.#end(reason)),
    });
    options.signal?.addEventListener("abort", () => this.close());
    this.#connection.dial();
  }

  get status(): Status {
    return this.#status;
  }

  /** With `maxSilenceMs`: an answer is overdue, so no command is sent until it comes. */
  get isStalled(): boolean {
    return this.#isStalled;
  }

  /** With `wantToken`: what logs in again in place of the password. It is gone once it is void. */
  get token(): string | undefined {
    return this.#connection.token || undefined;
  }

  /** Tells this login from later ones, for the option `resumes`. */
  get login(): string {
    return String(this.#connection.login);
  }

  /** Once it is closed because the character is in a linked realm: where to follow. */
  get onward(): Onward | undefined {
    return this.#connection.onward;
  }

  /** @internal */
  get hasWholeView(): boolean {
    return this.#ghosts.hasWholeView;
  }

  /** The realm's. */
  get name(): string {
    return this.#welcome.realm;
  }

  get account(): string {
    return this.#welcome.account;
  }

  /** "player", "builder" or "admin". */
  get role(): string {
    return this.#welcome.role;
  }

  /**
   * Gives a command as one would type it, with objects in place of the things that it would name.
   * By the time of the answer, the model shows what the command did in this dungeon.
   */
  command(line: string, ...objects: GameObject[]): Promise<Answer> {
    const steps = this.map.hasDiagonalSteps ? [...directions, ...diagonals] : directions;
    const direction = steps.find((it) => it === line);
    if (!direction) return this.#send(line, objects);
    return this.#herald.batch(() => {
      const { character, interactions } = this;
      const forget = character.steps.add(interactions.blocksMoves ? undefined : direction);
      const settle = character.isSureOfSteps ? interactions.noteMove() : undefined;
      character.stepped.emit();
      return this.#send(line, objects, () => {
        forget();
        settle?.();
        character.stepped.emit();
      });
    });
  }

  /** Says whether it got there. If something stands on the goal, it walks up and bumps that. */
  walkTo(goal: Cell, options: WalkOptions = {}): Promise<boolean> {
    return walk(this, this.#time, goal, options);
  }

  /** The connection stays, and the account's other tokens become void. */
  async changePassword(present: string, wanted: string): Promise<Answer> {
    const kind = { case: "newPassword", value: utf8.encode(wanted) } as const;
    const answer = await this.#changeAccount(present, kind);
    if (answer.done && !this.token) this.#connection.password = wanted;
    return answer;
  }

  /** With its character, and all that that carries. The Realm is then closed. */
  async deleteAccount(password: string): Promise<Answer> {
    const answer = await this.#changeAccount(password, { case: "erase", value: true });
    return this.#connection.isRevoked ? { done: true } : answer;
  }

  /** Logs out, and voids the token if the server can be told. The Realm is closed soon after. */
  quit(): void {
    if (this.#status === "closed") return;
    this.#connection.leave();
    if (this.#status !== "playing") return this.close();
    void this.#send("quit", []);
  }

  /** Hangs up. All objects are removed, and the token still works. */
  close(): void {
    this.#connection.end("");
  }

  #changeAccount(present: string, kind: wire.AccountChange["kind"]): Promise<Answer> {
    const password = utf8.encode(present);
    const length = password.length + (kind.case === "newPassword" ? kind.value.length : 0);
    if (length > mostLineBytes) return Promise.resolve(refusal(this.#reasons.longLogin));
    if (this.#connection.login === 0n) return Promise.resolve(refusal(this.#reasons.olderServer));
    return this.#send("", [], undefined, { accountChange: { password, kind } });
  }

  #answer(answer: Reply): Promise<Answer> {
    if (!this.menus.current) return Promise.resolve(refusal(this.#reasons.noMenu));
    return this.#send("", [], undefined, { answer });
  }

  /** `onAnswer` is called before any subscriber hears of the packet that answers. */
  #send(
    line: string,
    objects: GameObject[],
    onAnswer?: () => void,
    more: Extras = {},
  ): Promise<Answer> {
    return new Promise((resolve) => {
      const answer = (it: Answer): void => {
        onAnswer?.();
        resolve(it);
      };
      const refuse = (reason: string): void => answer(refusal(reason));
      const bytes = utf8.encode(line);
      const indexes = objects.flatMap((object) => this.#ghosts.indexOf(object) ?? []);
      if (this.#status !== "playing") return refuse(this.#reasons.offline);
      // What only ends something is never stale.
      if (this.#isStalled && !/^(quit$|release )/.test(line)) return refuse(this.#reasons.stalled);
      if ((more.answer?.entry ?? bytes).length > mostLineBytes)
        return refuse(this.#reasons.longLine);
      if (indexes.length < objects.length) return refuse(this.#reasons.outOfView);
      // Hashing a password may take long on a realm that is well.
      const settle = more.accountChange ? undefined : this.#connection.expect();
      const number = this.#pending.add((it) => {
        settle?.();
        answer(it);
      });
      const value = { number, line: bytes, objects: indexes };
      this.#connection.send({
        ack: this.#receipts.ack,
        kind: { case: "command", value: { ...value, ...more } },
        guesses: more.input ? this.interactions.takeGuesses() : [],
      });
    });
  }

  #hear(message: wire.ServerMessage["kind"]): void {
    if (message.case === "packet") this.#apply(message.value);
    if (message.case === "text") this.#tell(message.value);
    if (message.case === "clock") this.clock.correct(message.value);
    if (message.case === "menu") this.menus.hear(message.value);
    if (message.case === "panel") this.panel.hear(message.value);
    if (message.case === "cue") this.cues.hear(message.value);
    if (message.case === "schema") {
      this.#schema = message.value;
      this.interactions.learn(message.value.interactions);
      this.commands.learn(message.value.commands);
    }
    if (message.case === "welcome") {
      this.#welcome = message.value;
      if (this.#status === "playing") this.tokenChanged.emit();
      this.character.become(decodeId(message.value.character));
    }
  }

  #apply(packet: wire.Packet): void {
    const isNewScene = packet.scene !== this.#receipts.scene;
    const isNews = this.#receipts.note(packet);
    if (packet.wantsAck) this.#connection.send({ ack: this.#receipts.ack });
    if (!isNews) return;
    if (isNewScene && packet.setting) {
      const self = this.character.object;
      const isSameDungeon = packet.setting.dungeon === this.map.dungeon;
      this.#ghosts.beginScene(
        (it) => isSameDungeon || (!!self && (it === self || it.isInside(self))),
      );
      this.map.beginScene(packet.setting, this.#schema);
    }
    this.#ghosts.apply(packet, this.#schema);
    this.map.apply(packet, this.#schema, this.character.cell);
    this.#refresh();
    if (packet.chains) this.interactions.hear(packet.chains);
    this.#pending.answerUpTo(packet.answered);
    if (this.#status !== "playing" && this.#ghosts.hasWholeView) this.#setStatus("playing", "");
    this.updated.emit();
  }

  #refresh(): void {
    this.objects.announce();
    this.character.refresh();
    this.items.refresh();
    this.party.refresh(this.character.object, this.map.dungeon);
  }

  #tell({ text, refused, speech: sent }: wire.Text): void {
    this.#pending.refuse(refused, text);
    const speech = sent && {
      channel: channels[sent.channel] ?? "aloud",
      speaker: decodeId(sent.speaker),
      words: sent.words,
    };
    const speaker = speech && this.objects.get(speech.speaker);
    if (speaker) {
      const { channel, words } = speech;
      const readingMs = Math.min(3000 + 60 * words.length, 10_000);
      this.overlays.show(speaker, { kind: "speech", channel, words }, readingMs);
    }
    if (text === "") return;
    const message = { text, isRefusal: refused !== 0, speech };
    if (this.#status === "connecting") this.toldAtLogin.push(message);
    this.told.emit(message);
  }

  #showHit(object: GameObject, before: State): void {
    const [was, is] = [before.properties.get(Health), object.get(Health)];
    // A difference between scenes is no blow: the character may have died and been revived.
    if (!was || !is || was.points === is.points || this.#receipts.latest === 1) return;
    this.overlays.show(object, { kind: "hit", amount: was.points - is.points }, hitMs);
  }

  #interrupt(status: Status, reason: string): void {
    this.#pending.abandon(this.#reasons.unanswered);
    this.interactions.reset();
    this.menus.hear(undefined);
    this.panel.hear(undefined);
    this.commands.learn([]);
    this.cues.setMusic("");
    this.#receipts = new Receipts();
    this.#setStatus(status, reason);
    this.#setStalled(false);
  }

  #end(reason: string): void {
    this.#interrupt("closed", reason);
    for (const object of this.objects) this.objects.remove(object);
    this.#refresh();
  }

  #setStalled(isStalled: boolean): void {
    if (isStalled === this.#isStalled) return;
    this.#isStalled = isStalled;
    this.interactions.pause(isStalled);
    this.stalledChanged.emit(isStalled);
  }

  #setStatus(status: Status, reason: string): void {
    if (status === this.#status) return;
    this.#status = status;
    this.statusChanged.emit(status, reason);
  }
}

function refusal(reason: string): Answer {
  return { done: false, reason };
}

function openSocket(url: string): Socket {
  const { WebSocket } = globalThis as unknown as { WebSocket: new (url: string) => Socket };
  return new WebSocket(url);
}

/** What `connect` rejects with if the token works no more, and so is to be forgotten. */
export class TokenVoid extends Error {}

/**
 * What `connect` rejects with if the realm took the login, and ended it before the first view. It
 * has what the Realm would have had.
 */
export class Dismissed extends Error {
  readonly account: string;
  readonly token: string | undefined;
  readonly login: string;
  readonly onward: Onward | undefined;

  /** @internal */
  constructor(reason: string, realm: Realm) {
    super(reason);
    this.account = realm.account;
    this.token = realm.token;
    this.login = realm.login;
    this.onward = realm.onward;
  }
}

/** Whether the account is a visitor's from a linked realm, as "ann@hollow" is. It has no password. */
export function isGuest(account: string): boolean {
  return account.includes("@");
}

/** Logs in, and resolves once the first view is whole. It rejects with the server's reason. */
export function connect(options: Options): Promise<Realm> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const { name = "", password = "", pass = "" } = options;
    if (utf8.encode(name + password + pass).length > mostLineBytes) {
      throw new Error(reasonsOf(options.url, options.reasons).longLogin);
    }
    const realm = new Realm(options);
    const hasToken = !!realm.token;
    realm.statusChanged.on((status, reason) => {
      if (status === "playing") resolve(realm);
      if (status !== "closed") return;
      if (hasToken && !realm.token && !realm.onward) reject(new TokenVoid(reason));
      else reject(realm.account === "" ? new Error(reason) : new Dismissed(reason, realm));
    });
  });
}
