// Two real realms with the world in shore/, and a link between them.

import { daemonFor, until } from "./daemon.js";

/**
 * Each has a ferry at 1,1, which is a step west of where players begin and land. `prepare` gets
 * the first before that starts.
 */
export async function shoresFor(test, prepare = () => {}) {
  const [hollow, isles] = [0, 1].map(() => daemonFor(test, new URL("shore", import.meta.url)));
  const [hollowKey, islesKey] = [hollow, isles].map((daemon) => daemon.ask("identity").key);
  const start = (daemon, name, other, ...terms) => {
    const landing = ['admits = ["player", "pearl"]', 'dungeon = "shore"', "at = [2, 1]"];
    daemon.edit("realm.toml", '"Shore"', `"${name}"`);
    daemon.edit("realm.toml", /$/, [`[links.${other}]`, ...terms, ...landing, ""].join("\n"));
    daemon.edit("prototypes/all.toml", '"other"', `"${other}"`);
    return daemon.start();
  };
  await prepare(hollow);
  await start(isles, "Isles", "hollow", `key = "${hollowKey}"`);
  await start(hollow, "Hollow", "isles", `key = "${islesKey}"`, `url = "${isles.url}"`);
  await linksAre("open", hollow, isles);
  return { hollow, isles };
}

export function linksAre(state, ...daemons) {
  return until(() => daemons.every((daemon) => daemon.ask("links")[0].state === state));
}
