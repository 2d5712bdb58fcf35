import type * as wire from "../generated/proto/protocol_pb.js";

/** Where to follow a character that is in a linked realm. */
export interface Onward {
  /** As the realm that is left calls it. */
  readonly realm: string;
  /** Its page, which ends in a slash. There is none unless it is an http or https URL. */
  readonly url: string | undefined;
  /** For the login there. A guest who has gone home gets none, and logs in as usual. */
  readonly pass: string | undefined;
}

/** @internal */
export function decodeOnward({ realm, url, pass }: wire.Onward): Onward {
  return { realm, url: pageAt(url), pass: pass || undefined };
}

function pageAt(url: string): string | undefined {
  try {
    const { protocol, origin, pathname } = new URL(url);
    return /^https?:$/.test(protocol) ? origin + pathname.replace(/\/?$/, "/") : undefined;
  } catch {
    return undefined;
  }
}
