/**
 * Reads the numbers of a brief packet. It throws a RangeError past the end.
 * @internal
 */
export class BitReader {
  #position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  flag(): boolean {
    const byte = this.bytes[this.#position >> 3];
    if (byte === undefined) throw new RangeError("the packet is cut short");
    return ((byte << (this.#position++ & 7)) & 0x80) !== 0;
  }

  /** By arithmetic, since shifts stop at 32 bits. */
  bits(count: number): number {
    let bits = 0;
    for (let i = 0; i < count; ++i) bits = 2 * bits + Number(this.flag());
    return bits;
  }

  number(order: number): number {
    let width = order;
    while (!this.flag()) ++width;
    return 2 ** width + this.bits(width) - 2 ** order;
  }

  signed(order: number): number {
    const number = this.number(order);
    return number % 2 === 0 ? number / 2 : -(number + 1) / 2;
  }

  /** The bytes after the one that was last read from. */
  get rest(): Uint8Array {
    return this.bytes.subarray(Math.ceil(this.#position / 8));
  }
}
