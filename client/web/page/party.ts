import { Health, type Member, Property } from "../model/index.js";
import { Fields } from "../model/fields.js";
import { bar, button, fill, find, make } from "./dom.js";
import { phrase } from "./phrases.js";
import { redrawer } from "./redraw.js";
import type { Visit } from "./visit.js";

/** The gifts that wait for the character's consent. */
const GiftOffers = new Property("GiftOffers", (it) =>
  it
    .table("offers")
    .items.flatMap((offer) =>
      offer instanceof Fields
        ? { giver: offer.text("giver"), name: offer.text("giver_name"), goods: offer.text("goods") }
        : [],
    ),
);

/** The party, and above it the latest of the invitations and gifts that wait for an answer. */
export function showParty({ realm, root, signal }: Visit): void {
  const { character, map, party, objects } = realm;
  const panel = find(root, "section.party", HTMLElement);

  function commandButton(label: string, line: string): HTMLElement {
    const element = button(label, () => realm.command(line));
    element.dataset.key = line;
    return element;
  }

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

  function ask(text: string, yes: HTMLElement, refusal: string): HTMLElement {
    const no = commandButton(phrase("page.party.decline"), refusal);
    return make("div", "invitation", make("span", "", text), yes, no);
  }

  /** One at a time, or strangers could fill a small screen with them. */
  function question(): HTMLElement | undefined {
    const inviter = party.inviters.at(-1);
    if (inviter) {
      const { name } = inviter;
      const join = commandButton(phrase("page.party.join"), `party join ${name}`);
      return ask(phrase("page.party.invites", { name }), join, `party decline ${name}`);
    }
    const gift = character.object?.get(GiftOffers)?.at(-1);
    if (!gift) return undefined;
    const accept = commandButton(phrase("page.party.accept"), `gift accept ${gift.giver}`);
    return ask(phrase("page.party.offers", gift), accept, `gift decline ${gift.giver}`);
  }

  const draw = redrawer(panel, signal, () => {
    const leave = commandButton(phrase("page.party.leave"), "party leave");
    fill(
      panel,
      question(),
      party.members.length > 0 && make("h2", "", phrase("page.party.label"), leave),
      ...party.members.map(rowOf),
    );
  });
  party.changed.on(draw);
  character.changed.on(draw);
  objects.changed.on((object, before) => {
    if (object.isCharacter && object.get(Health) !== before.properties.get(Health)) draw();
  });
  draw();
}
