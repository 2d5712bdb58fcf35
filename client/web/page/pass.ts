// How one realm's page hands a player to another's. The pass goes in the fragment, which reaches
// no server's log.

/** Takes it out of the address bar, and out of the tab's history. */
export function takePass(): string | undefined {
  const pass = new URLSearchParams(location.hash.slice(1)).get("pass");
  if (pass === null) return undefined;
  const url = new URL(location.href);
  url.hash = "";
  history.replaceState(null, "", url);
  return pass.trim() || undefined;
}

/** The other page takes this one's place in the history, or Back would only lead there again. */
export function leaveFor(url: string, pass: string | undefined): void {
  location.replace(pass ? `${url}#${new URLSearchParams({ pass }).toString()}` : url);
}
