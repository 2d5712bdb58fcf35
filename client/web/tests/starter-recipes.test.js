// The cookbook's recipes in the starter world, each played by mouse and by touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { daemonFor, until } from "./daemon.js";
import { browserFor, laptop, Person, phone } from "./page.js";

/** A calm starter world, and people who all have the same kind of device. */
class Game {
  #people = new Map();

  constructor(browser, daemon, device) {
    Object.assign(this, { browser, daemon, device });
  }

  async signUp(name, className) {
    const person = await Person.signUp(this.browser, this.daemon, name, this.device);
    this.#people.set(person, this.daemon.characterOf(name));
    if (className) {
      await person.chooses(className);
      await person.sees(".log", "You are a");
    }
    return person;
  }

  idOf(person) {
    return this.#people.get(person);
  }

  /** Saves a long walk. */
  async puts(person, dungeon, x, y) {
    this.daemon.run("move", this.idOf(person), `${dungeon}:${x},${y}`);
    await person.standsAt(`${dungeon} ${x},${y}`);
  }

  /** A monster that keeps still beside the person, who kills it with one blow. */
  async slays(person, prototype, x, y) {
    const [id] = this.daemon.ask("spawn", prototype, `town:${x},${y}`).ids;
    this.daemon.run("set", id, "Health.points=1", "Wander=false", "Chase=false", "Flee=false");
    this.daemon.run("move", id, `town:${x},${y}`); // It may have stepped away meanwhile.
    const deaths = person.page.locator(".log > *", { hasText: `${prototype} dies` });
    const before = await deaths.count();
    await person.hits(person.page.locator(".actions [name=primary]"));
    await until(async () => (await deaths.count()) > before);
  }

  get errors() {
    return [...this.#people.keys()].flatMap((person) => person.errors);
  }
}

/** The world's menu, which must also fit the screen. */
async function reads(person, text) {
  await person.sees(".dialog", text);
  assert.deepEqual(await person.layoutFaults(), []);
  await person.shoots(`${person.hasTouch ? "touch" : "mouse"}-${text.replace(/\W+/g, "_")}`);
}

const recipes = {
  async "a newcomer walks, picks a class, and casts both spells"(game) {
    const ann = await game.signUp("ann");
    await reads(ann, "Choose a class");
    await ann.walks("town", [21, 10]);
    await ann.chooses("Mage");
    await ann.sees(".vitals", "Mana");

    game.daemon.run("spawn", "dummy", "town:18,10");
    await ann.casts("Firebolt");
    await ann.seesDrawn("−6");
    game.daemon.run("set", game.idOf(ann), "Health.points=15");
    await ann.casts("Mend");
    await ann.seesDrawn("+5");
    // How many are played is not fixed, as the page drops one that is slow to load.
    for (const sound of ["fire", "hit", "mend"]) {
      await until(() => ann.requests.includes(`${game.daemon.url}/assets/sounds/${sound}.wav`));
    }
    assert.equal((await ann.hears()).music, "/assets/sounds/town.wav");
  },

  async "the quest's log leads to its reward, and the herald ranks the hero"(game) {
    const ann = await game.signUp("ann", "Warrior");
    await ann.sees(".vitals", "Talk to the elder");
    await ann.clicks(24, 11);
    await reads(ann, "Will you help?");
    await ann.chooses("Gladly");
    await ann.sees(".vitals", "Buy an iron key");
    game.daemon.run("spawn", "key", game.idOf(ann));
    await game.puts(ann, "town", 25, 10);
    await game.slays(ann, "goblin", 26, 10);
    await ann.sees(".vitals", "one more");
    await game.slays(ann, "goblin", 26, 10);
    await ann.picks("Talk", await ann.pointOf(24, 11));
    await ann.chooses("Take the reward");
    await ann.sees(".log", "paid you 25 coins.");

    await game.puts(ann, "town", 30, 7);
    await ann.clicks(30, 5);
    await reads(ann, "Your score is 6.");
    await ann.choice("ann").waitFor();
  },

  async "the shop sells from its list, and buys by an item's menu and by a drag"(game) {
    const ann = await game.signUp("ann", "Warrior");
    await game.puts(ann, "town", 23, 4);
    await ann.clicks(25, 3);
    await reads(ann, "You have 10 coins.");
    assert(await ann.choice("Sword").isDisabled());
    await ann.chooses("Arrow");
    await ann.answers(5);
    await ann.sees(".log", "5 arrows for 5 coins.");
    await ann.chooses("Bread");
    await ann.answers(2);
    await ann.sees(".dialog", "You have 1 coin.");
    await ann.closesMenu();

    await game.puts(ann, "town", 25, 4);
    await ann.shows("pack");
    const loaves = ann.item("inventory", "loaf of bread");
    const hasLoaves = (count) => until(async () => (await loaves.count()) === count);
    await ann.hits(loaves.first());
    await ann.press("Sell: shopkeeper", ".menu");
    await hasLoaves(2);
    await ann.drags(loaves.first(), await ann.pointOf(25, 3));
    await hasLoaves(1);
    await ann.hits(loaves.first());
    await ann.press("Eat", ".menu");
    await ann.sees(".log", "You eat your loaf of bread");
    await ann.sees(".log", "I give you 1 for the bread.");
  },

  async "two players trade"(game) {
    const ann = await game.signUp("ann", "Warrior");
    await ann.walks("town", [21, 10]);
    const bob = await game.signUp("bob", "Mage");
    await ann.picks("Trade", await ann.pointOf(22, 10));
    await bob.sees(".log", "ann asks to trade.");
    await bob.picks("Trade", await bob.pointOf(21, 10));
    await ann.chooses("10 coins");
    await ann.answers(4);
    await bob.sees(".dialog", "You get 4 coins.");
    await bob.chooses("1 lantern");
    await reads(ann, "You give 4 coins. You get 1 lantern.");
    await ann.chooses("Accept");
    await bob.sees(".log", "ann accepts.");
    await bob.chooses("Accept");
    await ann.sees(".log", "The trade is done.");
    await ann.shows("pack");
    await ann.item("inventory", "lantern").nth(1).waitFor();
  },

  async "coins that are paid in in town are drawn in the caves"(game) {
    const ann = await game.signUp("ann", "Warrior");
    await game.puts(ann, "town", 21, 8);
    await ann.clicks(22, 6);
    await ann.chooses("Deposit");
    await ann.answers(7);
    await ann.sees(".log", "You have 7 coins in the bank.");
    await game.puts(ann, "caves/upper", 3, 2);
    await ann.clicks(1, 2);
    await reads(ann, "You have 7 coins in the bank.");
    await ann.chooses("Withdraw");
    await ann.answers(5);
    await ann.sees(".log", "You receive 5 coins.");
  },

  async "mail waits for an absent player"(game) {
    const bob = await game.signUp("bob", "Warrior");
    await bob.logsOut();
    const ann = await game.signUp("ann", "Warrior");
    await game.puts(ann, "town", 27, 8);
    await ann.clicks(28, 6);
    await ann.chooses("Send something");
    await ann.answers("bob");
    await reads(ann, "What will you send?");
    await ann.chooses("1 lantern");
    await ann.answers("For the dark");
    await ann.sees(".log", "The courier takes 1 lantern for bob.");
    await game.puts(ann, "town", 25, 9);
    await bob.enter("Log in", "bob");
    await bob.sees(".log", "The courier keeps it until you collect it.");
    await game.puts(bob, "town", 28, 7);
    await bob.clicks(28, 6);
    await bob.chooses("Collect");
    await bob.chooses("1 lantern");
    await bob.sees(".log", "You receive 1 lantern.");
    await bob.shows("sheet");
    await bob.sees(".sheet", "For the dark");
    await bob.shows("pack");
    await bob.item("inventory", "lantern").nth(1).waitFor();
  },

  async "a guild is founded, joined, talked to and left"(game) {
    const [ann, bob] = [await game.signUp("ann", "Warrior"), await game.signUp("bob", "Mage")];
    await game.puts(ann, "town", 20, 6);
    await game.puts(bob, "town", 19, 6);
    const asks = async (person, label) => {
      await person.clicks(20, 5);
      await person.chooses(label);
    };
    await asks(ann, "Found a guild");
    await ann.answers("Owls");
    await ann.sees(".log", "You join owls.");
    await asks(ann, "Invite a player");
    await ann.answers("bob");
    await bob.sees(".log", "ann invites you to owls.");
    await asks(bob, "Join owls");
    await asks(bob, "Talk to the guild");
    await bob.answers("Hoot");
    await ann.sees(".log", "[owls] bob: Hoot");
    await asks(bob, "Leave");
    await reads(bob, "Leave owls?");
    await bob.chooses("Yes");
    await bob.sees(".log", "You leave the guild.");
  },
};

for (const [means, device] of Object.entries({ mouse: laptop, touch: phone })) {
  for (const [name, play] of Object.entries(recipes)) {
    test(`by ${means}, ${name}`, async (t) => {
      const game = new Game(await browserFor(t), await daemonFor(t).calm().start(), device);
      await play(game);
      assert.deepEqual(game.errors, []);
    });
  }
}
