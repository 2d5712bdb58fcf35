#!/usr/bin/env bash
# seed.sh CORPUS [MAPS] writes first inputs for each fuzzer into CORPUS/NAME: the example worlds, a
# traveller, and any Tiled maps below the folder MAPS, with their tilesets and templates.
set -euo pipefail
shopt -s globstar nullglob

root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"/{blueprint,tiled,world}
corpus=$(realpath "$1")

for settings in "$root"/examples/**/realm.toml; do
  world=$(dirname "$settings")
  (cd "$world" && tail -v -n +1 -- **/*.toml **/*.tmx) >"$corpus/world/$(basename "$world")"
  for file in "$world"/dungeons/**/*.toml; do
    (cd "$world" && cat "$file" && tail -v -n +1 prototypes/*) >"$corpus/world/$(basename "$file")"
  done
done

count=0
for folder in "$root/examples" "${@:2}"; do
  for map in "$folder"/**/*.{tmx,tmj,json}; do
    {
      cat "$map"
      for part in "$(dirname "$map")"/*.{tsx,tsj,tx,tj}; do
        name=$(basename "$part")
        if grep -qF "$name" "$map"; then echo "==> dungeons/$name <==" && cat "$part"; fi
      done
    } >"$corpus/tiled/$count"
    count=$((count + 1))
  done
done

protoc -I "$root" --encode=realmkeep.proto.Delivery "$root/proto/object.proto" \
  >"$corpus/blueprint/traveller" <<'END'
traveller {
  x: 1 y: -2 landmark: "here"
  blueprint {
    objects { id_low: 1 prototype: 1 timers { type: 8 due_us: 5 period_us: 1000 } }
    objects { id_low: 2 parent: 0 patches { type: 3 fields: 1 state: "\n\003bag" } }
    objects { id_low: 3 parent: 1 prototype: 1 patches { type: 4 removed: true } }
  }
}
END
