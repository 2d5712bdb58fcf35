// The public surface of the world model. docs/web-model.md describes it.

export { Animations, Facing, type Frame, Light, SpriteStyle, type Strip } from "./art.js";
export {
  type Anchor,
  type Cell,
  type Diagonal,
  type Direction,
  distance,
  towards,
} from "./cell.js";
export type { Attribute, Character } from "./character.js";
export type { GameClock, GameDate } from "./clock.js";
export type { Answer } from "./commands.js";
export type { Cue, Cues } from "./cues.js";
export type { Argument, DeclaredCommand, DeclaredCommands } from "./declared.js";
export type { Description } from "./descriptions.js";
export type { Environment, Glow, ImageLayer } from "./environment.js";
export type { Fields, Value } from "./fields.js";
export type { InteractionType } from "./interaction/foresight.js";
export type {
  Activity,
  Conclusion,
  InteractionManager,
  Progress,
  Step,
  Tooltip,
} from "./interaction/interactions.js";
export type { Items, Worn } from "./items.js";
export {
  Attributes,
  Barrier,
  Container,
  Door,
  Equipment,
  Equippable,
  Graphic,
  Health,
  Interactions,
  Name,
  Obstacle,
  Opaque,
  type Person,
  Portable,
  Quality,
  Sprite,
  Stack,
  Wear,
} from "./kit.js";
export type { Socket } from "./connection.js";
export type { Ground, MapCache } from "./map.js";
export type { Choice, Entry, Menu, Menus } from "./menus.js";
export { Attachment, type GameObject, type State } from "./object.js";
export type { ObjectCache } from "./objects.js";
export type { Onward } from "./onward.js";
export type { Channel, Ending, Overlay, OverlayContent, Overlays } from "./overlays.js";
export type { Ability, Effect, LogEntry, Panel, Row } from "./panel.js";
export type { Member, Party } from "./party.js";
export type { Clip, Picture } from "./picture.js";
export { type Properties, Property } from "./property.js";
export {
  connect,
  Dismissed,
  isGuest,
  type Message,
  type Options,
  type Realm,
  type Status,
  TokenVoid,
} from "./realm.js";
export type { Reasons } from "./reasons.js";
export type { Signal } from "./signal.js";
export type { WalkOptions } from "./walk.js";
