/** The reasons that the model gives by itself. All others are the server's. */
export interface Reasons {
  readonly offline: string;
  readonly longLine: string;
  readonly outOfView: string;
  readonly unanswered: string;
  readonly noMenu: string;
  readonly longLogin: string;
  readonly unreachable: string;
  readonly otherProtocol: string;
  readonly stalled: string;
  readonly olderServer: string;
}

/** @internal */
export function reasonsOf(url: string, reworded: Partial<Reasons> | undefined): Reasons {
  return {
    offline: "You are not connected.",
    longLine: "That is too long.",
    outOfView: "That is not in view.",
    unanswered: "The connection ended before the answer came.",
    noMenu: "No menu is open.",
    longLogin: "The name or the password is too long.",
    unreachable: `Cannot reach the realm at ${url}. If it runs, its listen.origins may lack this page.`,
    otherProtocol: "The server does not speak Realmkeep's protocol.",
    stalled: "The realm is not answering.",
    olderServer: "The server is too old for that.",
    ...reworded,
  };
}
