import type * as wire from "../generated/proto/protocol_pb.js";

/** Which packets have been applied, in the form of an Ack. */
export class Receipts {
  scene = 0;
  latest = 0;
  before = 0;

  /** False for a packet that is no newer than the last, which must not be applied. */
  note({ scene, number }: wire.Packet): boolean {
    if (scene < this.scene || (scene === this.scene && number <= this.latest)) return false;
    const gap = number - this.latest;
    const isNear = scene === this.scene && gap <= 32;
    this.before = isNear ? (((this.before << 1) | 1) << (gap - 1)) >>> 0 : 0;
    this.scene = scene;
    this.latest = number;
    return true;
  }

  get ack(): { scene: number; latest: number; before: number } {
    return { scene: this.scene, latest: this.latest, before: this.before };
  }
}
