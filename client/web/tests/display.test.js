// The model of what a world describes: menus, the panel, commands and cues.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bytesOf, idOf, Puppet, record, update, whole } from "./puppet.js";

const [thing, carried, seen, player, number] = [0, 1, 2, 3, 4];
const [click, drag] = [1, 2];

const lastAnswer = (puppet) => {
  const { serial, choice, entry } = puppet.sent.at(-1).kind.value.answer;
  return [serial, choice, Buffer.from(entry).toString()];
};

test("a menu is answered under its latest serial, and stays until the server closes it", async () => {
  const puppet = await Puppet.start();
  const { menus } = puppet.realm;
  const updates = record(menus.changed, (isUpdate) => isUpdate);
  const picture = { image: "assets/a b/key#1.png", width: 8, glyph: "k", color: "#80ff0000" };
  puppet.say("menu", { serial: 4, id: "shop", choices: [{ label: "Key", detail: "3", picture }] });
  const sprite = { url: "assets/a%20b/key%231.png", x: 0, y: 0, width: 8, height: 0 };
  assert.deepEqual(menus.current.choices, [
    {
      label: "Key",
      detail: "3",
      disabled: false,
      picture: { sprite, glyph: "k", color: "#ff0000" },
    },
  ]);

  puppet.say("menu", { serial: 5, id: "shop", choices: [{ label: "Sold out" }] });
  const answer = menus.choose(1);
  assert.deepEqual(lastAnswer(puppet), [5, 1, ""]);
  puppet.say("text", { text: "No.", refused: 1 });
  puppet.packet({ answered: 1 });
  assert.deepEqual(await answer, { done: false, reason: "No." });
  assert.throws(() => menus.choose(0), /from 1, not 0/);

  const amount = { least: 1n, most: 2n ** 60n, usual: 2n };
  puppet.say("menu", { serial: 6, entry: { case: "amount", value: amount } });
  assert.deepEqual(menus.current.entry, { kind: "amount", ...amount });
  void menus.enter(2n ** 60n);
  assert.deepEqual(lastAnswer(puppet), [6, 0, "1152921504606846976"]);
  assert.equal((await menus.enter("é".repeat(1000))).reason, "That is too long.");
  void menus.close();
  assert.deepEqual(lastAnswer(puppet), [6, 0, ""]);
  assert.ok(menus.current);
  puppet.say("menu", {});
  assert.deepEqual([menus.current, updates], [undefined, [false, true, false, false]]);
  assert.equal((await menus.choose(1)).reason, "No menu is open.");
});

test("the times of effects and cooldowns run down by themselves", async () => {
  const puppet = await Puppet.start();
  const { panel } = puppet.realm;
  const effects = [{ name: "haste", leftMs: 5000n }, { name: "cursed" }];
  puppet.pass(700);
  puppet.say("panel", {
    rows: [
      { label: "Mana", kind: { case: "bar", value: { value: 3, max: 9 } } },
      { label: "Of a later version" },
      { label: "Effects", kind: { case: "effects", value: { effects } } },
    ],
    hotbar: [{ verb: "zap", cooldownMs: 4000n, leftMs: 3000n }],
  });
  assert.deepEqual(panel.rows[0], { label: "Mana", kind: "bar", value: 3, max: 9, color: "" });
  const times = () => [...panel.rows[1].effects, ...panel.hotbar].map(({ leftMs }) => leftMs);
  puppet.pass(1000);
  assert.deepEqual(times(), [4000, Infinity, 2000]);
  puppet.pass(3000);
  assert.deepEqual(times(), [1000, Infinity, 0]);
});

test("a command suits an object by role, needs, having, kind and range", async () => {
  const declare = (verb, wanted, more) => ({ verb, label: verb, arguments: wanted, ...more });
  const commands = [
    declare("talk", [{ kind: thing, having: "Purse" }], { gesture: click }),
    declare("eat", [{ kind: carried }]),
    declare("zap", [{ kind: seen, range: 2 }], { needs: "Health" }),
    declare("duel", [{ kind: player }]),
    declare("sell", [{ kind: carried }, { kind: thing, having: "Purse" }], {
      gesture: drag,
      label: "",
    }),
    declare("bet", [{ kind: number }]),
    declare("move", [{ kind: carried }], { role: "builder" }),
    declare("smite", [{ kind: thing }], { role: "admin" }),
  ];
  const other = { ...whole(4, [1, 0]), id: Buffer.from("fffffffe".padEnd(32, "0"), "hex") };
  const ghosts = [whole(1, [0, 0]), whole(2, [3, 0], { Purse: {} }), whole(3, 1), other];
  const puppet = await Puppet.start(ghosts, { role: "builder", commands });
  const { realm } = puppet;
  const [self, trader, apple, bob] = realm.objects;
  const verbsOn = (...objects) =>
    objects.map((it) =>
      realm.commands
        .on(it)
        .map(({ verb }) => verb)
        .join(" "),
    );

  assert.deepEqual(verbsOn(self, trader, apple, bob), ["", "talk", "eat move", "duel"]);
  puppet.packet({ ghosts: [whole(1, [0, 0], { Health: {} })] });
  assert.deepEqual(verbsOn(trader, apple, bob), ["talk", "eat move", "zap duel"]);
  puppet.packet({ ghosts: [update(2, [2, 2]), update(3, [5, 5])] });
  assert.deepEqual(verbsOn(trader, apple), ["talk zap", ""]);

  assert.deepEqual(
    [trader, bob].map((it) => realm.commands.onClick(it)?.verb),
    ["talk", undefined],
  );
  assert.equal(realm.commands.onDrag(apple, trader), undefined);
  puppet.packet({ ghosts: [update(3, 1)] });
  assert.equal(realm.commands.onDrag(apple, trader).verb, "sell");
  assert.equal(realm.commands.onDrag(apple, bob), undefined);
});

test("cues are passed on, but music is state and a kind of a later version is left out", async () => {
  const puppet = await Puppet.start();
  const { cues } = puppet.realm;
  const played = record(cues.played, ({ kind, at, actor, subject, amount, sound }) => [
    kind,
    at,
    actor,
    subject,
    amount,
    sound,
  ]);
  const tunes = record(cues.musicChanged, () => cues.music);
  puppet.say("cue", {
    kind: 3,
    at: { x: 2 },
    subject: bytesOf(9),
    amount: 4n,
    sound: "assets/ow.ogg",
  });
  puppet.say("cue", { kind: 99 });
  for (const sound of ["assets/a.ogg", "assets/a.ogg", ""]) puppet.say("cue", { kind: 5, sound });
  assert.deepEqual(played, [["hurt", { x: 2, y: 0, z: 0 }, "", idOf(9), 4, "assets/ow.ogg"]]);
  assert.deepEqual(tunes, ["assets/a.ogg", ""]);
});

test("a lost connection takes the menu, the panel, the commands and the music with it", async () => {
  const puppet = await Puppet.start(undefined, { commands: [{ verb: "zap" }] });
  const { menus, panel, commands, cues } = puppet.realm;
  const state = () => [!!menus.current, panel.hotbar.length, commands.available.length, cues.music];
  puppet.say("menu", { serial: 1 });
  puppet.say("panel", { hotbar: [{ verb: "zap" }] });
  puppet.say("cue", { kind: 5, sound: "assets/a.ogg" });
  puppet.enter("cellar", { ghosts: [whole(1, [0, 0])] });
  assert.deepEqual(state(), [true, 1, 1, "assets/a.ogg"]);

  const heard = [menus.changed, panel.changed, cues.musicChanged].map((it) => record(it));
  puppet.raise("close");
  assert.deepEqual(state(), [false, 0, 0, ""]);
  assert.deepEqual(heard, [[true], [true], [true]]);
});

test("a dungeon has a title, which is remembered, or else goes by its name", async () => {
  const puppet = await Puppet.start();
  const { map } = puppet.realm;
  assert.equal(map.title, "hall");
  puppet.enter("", { setting: { dungeon: "delve/7", title: "The Delve" } });
  assert.deepEqual([map.dungeon, map.title], ["delve/7", "The Delve"]);
  puppet.enter("hall", {});
  assert.equal(map.titleOf("delve/7"), "The Delve");
});

test("speech in a channel of the world's is told as named", async () => {
  const puppet = await Puppet.start();
  const channels = record(puppet.realm.told, ({ speech }) => speech.channel);
  puppet.say("text", { text: "[guild] bob: hi", speech: { channel: 3, words: "hi" } });
  assert.deepEqual(channels, ["named"]);
});

test("a front end can reword the model's own reasons", async () => {
  const puppet = new Puppet();
  const realm = puppet.connect({ reasons: { unreachable: "Niemand zu Hause." } });
  puppet.raise("error");
  await assert.rejects(realm, { message: "Niemand zu Hause." });
});
