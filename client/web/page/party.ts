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

interface Question {
  readonly text: string;
  readonly yesLabel: string;
  /** The commands that answer it. */
  readonly yes: string;
  readonly no: string;
}

/** The party, and above it one of the invitations and gifts that wait for an answer. */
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

  function waitingQuestions(): Question[] {
    const gifts = (character.object?.get(GiftOffers) ?? []).map((gift) => ({
      text: phrase("page.party.offers", gift),
      yesLabel: phrase("page.party.accept"),
      yes: `gift accept ${gift.giver}`,
      no: `gift decline ${gift.giver}`,
    }));
    const invitations = party.inviters.map(({ name }) => ({
      text: phrase("page.party.invites", { name }),
      yesLabel: phrase("page.party.join"),
      yes: `party join ${name}`,
      no: `party decline ${name}`,
    }));
    return [...gifts, ...invitations];
  }

  let shown: Question | undefined;

  /**
   * One at a time, or strangers could fill a small screen with them. It stays until it is settled,
   * so that no other takes its place under a finger.
   */
  function question(): HTMLElement | undefined {
    const waiting = waitingQuestions();
    shown = waiting.find(({ yes }) => yes === shown?.yes) ?? waiting[0];
    if (!shown) return undefined;
    const yes = commandButton(shown.yesLabel, shown.yes);
    const no = commandButton(phrase("page.party.decline"), shown.no);
    return make("div", "invitation", make("span", "", shown.text), yes, no);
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
