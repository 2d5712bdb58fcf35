// A real realmd with the world in fair/.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { daemonFor } from "./daemon.js";

/** A tenth of a second of a saw wave, in 8 bits at 8 kHz. */
function beep() {
  const samples = Buffer.from(Array.from({ length: 800 }, (_, i) => 96 + ((4 * i) % 64)));
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(36 + samples.length, 4);
  [16, 0x1_0001, 8000, 8000, 0x8_0001].forEach((word, i) => header.writeUInt32LE(word, 16 + 4 * i));
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, samples]);
}

export function fairFor(test) {
  const daemon = daemonFor(test, new URL("fair", import.meta.url));
  for (const name of ["tune", "zap", "whoosh"])
    writeFileSync(join(daemon.world, `assets/${name}.wav`), beep());
  return daemon.start();
}
