// Turns one state of the machine after another into a story that a front end can follow: each step
// is told once, and taken back if the server tells it otherwise.

import { type Chain, Chain_Phase as Phase, type Entry } from "../../generated/proto/chains_pb.js";
import { isFork, isLive } from "./admission.js";

/** What has been told of one chain. It keeps its identity if the server gives it another id. */
export interface Story {
  chain: Chain;
  readonly parent: Story | undefined;
  /** The latest, by index. */
  readonly entries: Map<number, Entry>;
  /** How many have been told, and how many of them the server has borne out. */
  told: number;
  confirmed: number;
  isKnownToServer: boolean;
  ending: Phase | undefined;
}

export interface Audience {
  started(story: Story): void;
  stepped(story: Story, entry: Entry, isGuess: boolean): void;
  confirmed(entry: Entry): void;
  reverted(story: Story, index: number): void;
  ended(story: Story, ending: Phase): void;
}

const mostKeptEntries = 64;

function agree(a: Entry, b: Entry): boolean {
  const gist = ({ root, counter, ok, stage, targets }: Entry): string =>
    [root, counter, ok, stage, ...targets].join();
  return gist(a) === gist(b);
}

/** Whether two would do the same, whatever their ids. */
function areAlike(a: Chain, b: Chain): boolean {
  return a.origin === b.origin && a.aim === b.aim && a.frames[0]?.root === b.frames[0]?.root;
}

export class Showing {
  readonly stories = new Set<Story>();

  constructor(private readonly audience: Audience) {}

  /** What was told of the operation that the chain is at. */
  entryOf(chain: Chain): Entry | undefined {
    return this.#find(chain)?.entries.get(chain.index);
  }

  /** With the server's own. */
  confirm(chains: readonly Chain[]): void {
    for (const [chain, story] of this.#match(chains)) {
      story.isKnownToServer = true;
      this.#tell(story, chain, false);
      for (const entry of chain.trail) {
        if (entry.index >= story.confirmed) this.audience.confirmed(entry);
      }
      story.confirmed = chain.index;
    }
  }

  /** With the predicted ones. All others are over, but those that the server still remembers. */
  show(chains: readonly Chain[], remembered: readonly Chain[]): void {
    const matches = this.#match(chains);
    const kept = new Set([...matches.values(), ...remembered.map((chain) => this.#find(chain))]);
    for (const story of this.stories) if (!kept.has(story)) this.#drop(story);
    for (const [chain, story] of matches) this.#tell(story, chain, true);
  }

  #find(chain: Chain): Story | undefined {
    return [...this.stories].find(
      (it) => it.chain.id === chain.id && (!isFork(chain) || areAlike(it.chain, chain)),
    );
  }

  #match(chains: readonly Chain[]): Map<Chain, Story> {
    const known = new Map(chains.map((chain) => [chain, this.#find(chain)]));
    const taken = new Set(known.values());
    const matches = new Map<Chain, Story>();
    for (const [chain, same] of known) {
      const parentId = isFork(chain) ? chain.id.replace(/\/[^/]*$/, "") : undefined;
      const parent = [...this.stories].find((it) => it.chain.id === parentId);
      const isGuessOfIt = (it: Story): boolean =>
        !it.isKnownToServer && !taken.has(it) && it.parent === parent && areAlike(it.chain, chain);
      const story =
        same ?? (parent && [...this.stories].find(isGuessOfIt)) ?? this.#begin(chain, parent);
      story.chain = chain;
      taken.add(story);
      matches.set(chain, story);
    }
    return matches;
  }

  #begin(chain: Chain, parent: Story | undefined): Story {
    const blank = { told: 0, confirmed: 0, isKnownToServer: false, ending: undefined };
    const story = { chain, parent, entries: new Map<number, Entry>(), ...blank };
    this.stories.add(story);
    this.audience.started(story);
    return story;
  }

  #tell(story: Story, chain: Chain, isGuess: boolean): void {
    // The server's trail may have moved past guesses that it never ruled on.
    const first = chain.trail[0]?.index ?? 0;
    if (!isGuess && first > story.confirmed) this.#revert(story, story.confirmed);
    for (const entry of chain.trail) {
      const told = story.entries.get(entry.index);
      if (told && !agree(told, entry)) this.#revert(story, entry.index);
      if (entry.index < story.told) continue;
      story.entries.set(entry.index, entry);
      story.entries.delete(entry.index - mostKeptEntries);
      Object.assign(story, { told: entry.index + 1, ending: undefined });
      this.audience.stepped(story, entry, isGuess);
    }
    // One that is only a little behind what was told will catch up.
    if (isLive(chain)) {
      if (isGuess && story.ending !== Phase.FINISHED && story.ending !== Phase.FAILED)
        story.ending = undefined;
      return;
    }
    this.#revert(story, chain.index);
    this.#end(story, chain.phase);
  }

  #revert(story: Story, index: number): void {
    if (index >= story.told) return;
    for (const told of story.entries.keys()) if (told >= index) story.entries.delete(told);
    Object.assign(story, { told: index, ending: undefined });
    this.audience.reverted(story, index);
  }

  #end(story: Story, ending: Phase): void {
    if (story.ending === ending) return;
    story.ending = ending;
    this.audience.ended(story, ending);
  }

  #drop(story: Story): void {
    if (!story.isKnownToServer) this.#revert(story, 0);
    this.#end(story, story.ending ?? Phase.CANCELLED);
    this.stories.delete(story);
  }
}
