// The standard properties and the kit's, as far as a client is sent them.

import { Fields } from "./fields.js";
import { type Clip, cssColor, urlOf } from "./picture.js";
import { Property } from "./property.js";

export interface Person {
  readonly id: string;
  readonly name: string;
}

function mark(name: string): Property<true> {
  return new Property(name, () => true);
}

function texts(list: Fields): readonly string[] {
  return list.items.filter((item) => typeof item === "string");
}

function tables(list: Fields): Fields[] {
  return list.items.filter((item) => item instanceof Fields);
}

function numbers(table: Fields): ReadonlyMap<string, number> {
  return table.map((fields, name) => fields.number(name));
}

function person(fields: Fields): Person {
  return { id: fields.text("id"), name: fields.text("name") };
}

export const Obstacle = mark("Obstacle");
export const Opaque = mark("Opaque");
export const Portable = mark("Portable");

export const Name = new Property("Name", (it) => ({ text: it.text("text") }));

/** Its `color` is one of CSS, or empty. */
export const Graphic = new Property("Graphic", (it) => ({
  glyph: it.text("glyph"),
  color: cssColor(it.text("color")),
}));

export const Sprite = new Property<Clip>("Sprite", (it) => ({
  url: urlOf(it.text("image")),
  x: it.number("x"),
  y: it.number("y"),
  width: it.number("width"),
  height: it.number("height"),
}));

/** Each has letters of "nsew". */
export const Barrier = new Property("Barrier", (it) => ({
  noEntry: it.text("no_entry"),
  noExit: it.text("no_exit"),
}));

export const Container = new Property("Container", (it) => ({ capacity: it.number("capacity") }));
export const Door = new Property("Door", (it) => ({ open: it.flag("open") }));
export const Stack = new Property("Stack", (it) => ({ count: it.number("count") }));
export const Quality = new Property("Quality", (it) => ({ percent: it.number("percent") }));

export const Wear = new Property("Wear", (it) => ({
  points: it.number("points"),
  max: it.number("max"),
  broken: it.flag("broken"),
}));

export const Health = new Property("Health", (it) => ({
  points: it.number("points"),
  max: it.number("max"),
  dead: it.flag("dead"),
}));

export const Equippable = new Property("Equippable", (it) => ({
  slots: texts(it.table("slots")),
  bonuses: numbers(it.table("bonuses")),
}));

/** `worn` has an id for each slot that is filled. */
export const Equipment = new Property("Equipment", (it) => ({
  slots: texts(it.table("slots")),
  worn: it.table("worn").map((worn, slot) => worn.text(slot)),
}));

export const Attributes = new Property("Attributes", (it) => ({
  base: numbers(it.table("base")),
  computed: numbers(it.table("computed")),
}));

/** The name of an interaction for each type, or an empty one. */
export const Interactions = new Property("Interactions", (it) => ({
  primary: it.text("primary"),
  secondary: it.text("secondary"),
  use: it.text("use"),
}));

/** @internal */
export const Roster = new Property("Party", (it) => ({
  id: it.text("id"),
  leader: it.text("leader"),
  members: tables(it.table("members")).map(person),
  absent: tables(it.table("absent")).map(person),
  inviters: tables(it.table("invitations")).map((invitation) => person(invitation.table("from"))),
}));
