#!/usr/bin/env bash
# seed.sh CORPUS [MAPS] writes first inputs for each fuzzer into CORPUS/NAME: the example worlds, a
# traveller, some play, and any Tiled maps below the folder MAPS, with their tilesets and templates.
set -euo pipefail
shopt -s globstar nullglob

root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"/{blueprint,protocol,telnet,tiled,world}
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

commands=(look help i who 'take coin' 'put coin in bag' 'take coin from bag' 'open bag' 'drop coin'
  'say hi' 'whisper ann hi' 'party invite ann' party e e 'spawn bag' 'teleport c:1,0' 'ban ann' quit)
printf '%s\r\n' 'login ann secret' "${commands[@]}" >"$corpus/telnet/play"
printf '\377\373\037\377\372\037\000\120\000\030\377\360create bob\r\000secret\r\nsecret\nlook\n' \
  >"$corpus/telnet/create"
printf '%b' '\xff\xfd\x19\xff\xfd\x2a\xff\xfd\x46\xff\xfd\x56\xff\xfd\xc9\xff\xfb\x18' \
  '\xff\xfa\x18\x00MTTS 65\xff\xf0\xff\xfa\x2a\x01;UTF-8\xff\xf0' \
  '\xff\xfa\xc9Core.Supports.Set ["Char 1", "Room 1", "Comm 1"]\xff\xf0' \
  'login ann secret\ne\nsay hi\npassword\nsecret\nanother\nanother\n\xff\xfe\x56account delete\n' \
  >"$corpus/telnet/options"

# message TEXT prints a ClientMessage after its length.
message() {
  protoc -I "$root" --encode=realmkeep.protocol.ClientMessage "$root/proto/protocol.proto" \
    <<<"$1" >"$corpus/message"
  printf '%b' "\\0$(printf %o "$(stat -c %s "$corpus/message")")"
  cat "$corpus/message"
  rm "$corpus/message"
}

{
  message 'login { version: 1 name: "ann" password: "secret" }'
  for i in "${!commands[@]}"; do
    message "ack { scene: 1 latest: $((i + 1)) before: 255 }
             command { number: $((i + 1)) line: '${commands[i]}' objects: $((i % 5)) }"
  done
} >"$corpus/protocol/play"
{
  message 'login { version: 1 name: "ann" password: "secret" }'
  message 'command { number: 1 answer { serial: 1 choice: 2 entry: "3" } }'
} >"$corpus/protocol/answer"
message 'login { version: 1 name: "bob" password: "secret" create: true want_ticket: true }' \
  >"$corpus/protocol/ticket"
