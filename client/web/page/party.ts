import { Health, type Member, type Person } from "../model/index.js";
import { bar, button, fill, find, make } from "./dom.js";
import { phrase } from "./phrases.js";
import type { Visit } from "./visit.js";

export function showParty({ realm, root }: Visit): void {
  const { map, party, objects } = realm;
  const panel = find(root, "section.party", HTMLElement);

  function rowOf(member: Member): HTMLElement {
    const { id, name, away, inView, position } = member;
    const health = objects.get(id)?.get(Health);
    const lastSeen = position
      ? phrase("page.party.seen", { place: map.titleOf(position.dungeon) })
      : phrase("page.party.not_seen");
    const state = away ? phrase("page.party.away") : inView ? "" : lastSeen;
    const title = make(
      "span",
      "",
      member === party.leader ? phrase("page.party.leader", { name }) : name,
    );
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
      make("span", "", phrase("page.party.invites", { name })),
      button(phrase("page.party.join"), () => realm.command(`party join ${name}`)),
    );
  }

  const draw = (): void => {
    const heading = make(
      "h2",
      "",
      phrase("page.party.label"),
      button(phrase("page.party.leave"), () => realm.command("party leave")),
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
