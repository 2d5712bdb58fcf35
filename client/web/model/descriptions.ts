import { Container, Equippable, Name, Quality, Stack, Wear } from "./kit.js";
import type { GameObject } from "./object.js";

/** An item as a tooltip shows it. It never changes: a later revision takes its place. */
export interface Description {
  readonly item: GameObject;
  /** From 1. */
  readonly revision: number;
  readonly name: string;
  readonly count: number;
  /** In percent. */
  readonly quality: number | undefined;
  readonly wear:
    | { readonly points: number; readonly max: number; readonly broken: boolean }
    | undefined;
  /** Scaled by its quality. */
  readonly bonuses: ReadonlyMap<string, number>;
  /** How full a container is, if it is within reach. */
  readonly fill: { readonly used: number; readonly capacity: number } | undefined;
  readonly contents: readonly Description[];
}

function saysTheSame(a: Description, b: Description): boolean {
  const summary = ({ name, count, quality, wear, bonuses, fill }: Description): string =>
    JSON.stringify([name, count, quality, wear, [...bonuses].sort(), fill]);
  return (
    a.contents.length === b.contents.length &&
    a.contents.every((inner, i) => inner === b.contents[i]) &&
    summary(a) === summary(b)
  );
}

/**
 * The description that follows `last`, or `last` itself if that still holds.
 * @internal
 */
export function revise(
  item: GameObject,
  last: Description | undefined,
  contents: readonly Description[],
  inReach: boolean,
): Description {
  const container = item.get(Container);
  const quality = item.get(Quality)?.percent;
  const bonuses = [...(item.get(Equippable)?.bonuses ?? [])].map(
    ([name, bonus]) => [name, Math.trunc((bonus * (quality ?? 100)) / 100)] as const,
  );
  const next = {
    item,
    revision: (last?.revision ?? 0) + 1,
    name: item.get(Name)?.text ?? "",
    count: item.get(Stack)?.count ?? 1,
    quality,
    wear: item.get(Wear),
    bonuses: new Map(bonuses),
    fill:
      container && inReach ? { used: contents.length, capacity: container.capacity } : undefined,
    contents,
  };
  return last && saysTheSame(last, next) ? last : next;
}
