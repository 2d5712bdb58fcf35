// The panels of the character and its party.

import { Health, type Member, type Person } from "../model/index.js";
import { bar, button, fill, find, make } from "./dom.js";
import { titleOf } from "./looks.js";
import type { Visit } from "./visit.js";

export function showVitals({ realm, root }: Visit): void {
  const { character } = realm;
  const draw = (): void => {
    const health = character.object?.get(Health);
    const attributes = [...character.attributes].map(([name, { base, computed }]) => {
      const entry = make(
        "span",
        "",
        `${name} `,
        make("b", computed > base ? "raised" : "", String(computed)),
      );
      entry.title = `${base} without equipment and effects`;
      return entry;
    });
    fill(
      find(root, ".vitals", HTMLElement),
      make(
        "div",
        "row",
        make("strong", "", realm.account),
        health && make("small", "", `${health.points} / ${health.max}`),
      ),
      health && bar(health),
      make("div", "attributes", ...attributes),
    );
  };
  character.changed.on(draw);
  draw();
}

export function showParty({ realm, root }: Visit): void {
  const { party, objects } = realm;
  const panel = find(root, "section.party", HTMLElement);

  function rowOf(member: Member): HTMLElement {
    const { id, name, away, inView, position } = member;
    const health = objects.get(id)?.get(Health);
    const lastSeen = position ? `seen in ${titleOf(position.dungeon)}` : "not seen";
    const state = away ? "away" : inView ? "" : lastSeen;
    const title = make("span", "", member === party.leader ? `★ ${name}` : name);
    return make(
      "div",
      "",
      make("div", "row", title, make("small", "", state)),
      health && bar(health),
    );
  }

  function invitationOf({ name }: Person): HTMLElement {
    return make(
      "div",
      "row",
      make("span", "", `${name} invites you`),
      button("Join", () => realm.command(`party join ${name}`)),
    );
  }

  const draw = (): void => {
    const heading = make(
      "h2",
      "",
      "Party",
      button("Leave", () => realm.command("party leave")),
    );
    fill(
      panel,
      party.members.length > 0 && heading,
      ...party.members.map(rowOf),
      ...party.inviters.map(invitationOf),
    );
  };
  party.changed.on(draw);
  objects.changed.on((object, before) => {
    if (object.isCharacter && object.get(Health) !== before.properties.get(Health)) draw();
  });
  draw();
}
