import type * as wire from "../generated/proto/protocol_pb.js";
import { decodeCell, decodeId, decodeProperties } from "./decode.js";
import type { GameObject } from "./object.js";
import type { ObjectCache } from "./objects.js";

// In a crowd there may always be more to come.
const mostPacketsToConfirm = 64;

/**
 * Turns the ghosts of packets into objects. Indexes last for one scene, but an object keeps its
 * identity across scenes, so that a change of dungeon or a new connection does not empty the pack.
 */
export class Ghosts {
  readonly #objects: ObjectCache;
  readonly #byIndex = new Map<number, GameObject>();
  readonly #indexes = new Map<GameObject, number>();
  /** They go unless this packet brings them again. */
  readonly #leaving = new Set<GameObject>();
  /** They go unless the scene's first whole view does. */
  readonly #unconfirmed = new Set<GameObject>();

  hasWholeView = false;

  constructor(objects: ObjectCache) {
    this.#objects = objects;
  }

  indexOf(object: GameObject): number | undefined {
    return this.#indexes.get(object);
  }

  beginScene(mayStay: (object: GameObject) => boolean): void {
    this.#byIndex.clear();
    this.#indexes.clear();
    for (const object of this.#objects) {
      if (!mayStay(object)) this.#leaving.add(object);
      else if (!object.isLocal) this.#unconfirmed.add(object);
    }
  }

  apply(packet: wire.Packet, schema: wire.Schema): void {
    for (const index of packet.removed) this.#release(index);
    for (const ghost of packet.ghosts) if (ghost.id.length > 0) this.#bind(ghost);
    for (const ghost of packet.ghosts) this.#update(ghost, schema);
    this.hasWholeView = !packet.more || packet.number >= mostPacketsToConfirm;
    if (this.hasWholeView) this.#sweep(this.#unconfirmed);
    this.#sweep(this.#leaving);
  }

  #release(index: number): void {
    const object = this.#byIndex.get(index);
    this.#byIndex.delete(index);
    if (!object || this.#indexes.get(object) !== index) return;
    this.#indexes.delete(object);
    this.#leaving.add(object);
  }

  #bind({ index, id: bytes }: wire.Ghost): void {
    this.#release(index);
    const id = decodeId(bytes);
    const object = this.#objects.get(id) ?? this.#objects.create(id);
    this.#byIndex.set(index, object);
    this.#indexes.set(object, index);
    this.#leaving.delete(object);
    this.#unconfirmed.delete(object);
  }

  #update({ index, id, place, properties: sent }: wire.Ghost, schema: wire.Schema): void {
    const object = this.#byIndex.get(index);
    if (!object?.exists) return;
    const isWhole = id.length > 0;
    const news = decodeProperties(sent, schema);
    const properties = isWhole ? news : object.properties.with(news);
    this.#objects.write(object, {
      ...(!isWhole && place.case === undefined && object.state),
      ...(place.case === "cell" && { cell: decodeCell(place.value) }),
      ...(place.case === "inside" && { holder: this.#byIndex.get(place.value) }),
      properties,
    });
  }

  #sweep(doomed: Set<GameObject>): void {
    for (const object of doomed) this.#objects.remove(object);
    doomed.clear();
  }
}
