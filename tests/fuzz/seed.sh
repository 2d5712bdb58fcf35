#!/usr/bin/env bash
# seed.sh CORPUS [MAPS] writes first inputs for each fuzzer into CORPUS/NAME: the example worlds, a
# few travellers, some play, and any Tiled maps below the folder MAPS, with their tilesets and templates.
set -euo pipefail
shopt -s globstar nullglob

root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"/{blueprint,link,manifest,protocol,telnet,tiled,world}
corpus=$(realpath "$1")

for settings in "$root"/examples/**/realm.toml; do
  world=$(dirname "$settings")
  (cd "$world" && tail -v -n +1 -- **/*.{toml,tmx,tsx,world} *.lua) >"$corpus/world/$(basename "$world")"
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

# link TYPE reads a message of that type as text.
link() { protoc -I "$root" --encode="realmkeep.proto.$1" "$root/proto/link_state.proto"; }
# quoted prints its input as the text of a field of bytes.
quoted() { printf '"%s"' "$(od -An -v -to1 | tr -d '\n' | sed 's/ /\\/g')"; }
manifests=(
  'things { id { low: 1 } prototype: "rat"
     properties { name: "Wander" fields { name: "every_ms" value { integer: 5 } } timers { period_us: 9 } }
     properties { name: "a" is_added: true fields { name: "b" value { truth: true } } }
     properties { name: "k" fields { name: "a" value { table { items { text: "hand" } } } } timers { name: "x" } } }'
  'things { id { high: 18446744065119649793 low: 11609435414431006721 } prototype: "player"
     properties { name: "Memo" fields { name: "any" value { table {
       items { object { low: 2 } } keys { cell { x: 1 } } values { inside { low: 1 } } } } } }
     properties { name: "Equipment" fields { name: "worn" value { table {
       keys { text: "hand" } values { text: "00000000-0000-0000-0000-000000000002" } } } } } }
   things { id { low: 2 } parent: 0 prototype: "bag" properties { name: "Container" is_removed: true } }
   things { id { low: 3 } parent: 1 prototype: "coin"
     properties { name: "Stack" fields { name: "count" value { real: 3 } } } }
   account: "ann"'
  'things { id { low: 1 } is_homebound: true
     properties { name: "c" is_added: true fields { name: "a" value { integer: 7 } } } }
   things { id { low: 2 } parent: 0 prototype: "coin" } is_sent_home: true'
)
for i in "${!manifests[@]}"; do
  link link.Manifest <<<"${manifests[i]}" >"$corpus/manifest/$i"
  { printf '\0' && cat "$corpus/manifest/$i"; } >"$corpus/link/manifest$i"
  manifest=$(quoted <"$corpus/manifest/$i")
  verdict="verdict { ticket: '0123456789abcdef' is_accepted: true }"
  {
    printf '\1'
    for frame in 'ask {}' "page { entries { $verdict is_inward: $((i % 2)) manifest: $manifest } }" \
      'standing { agrees: true }' "offer { ticket: 'fedcba9876543210' manifest: $manifest }" \
      {inquiry,summons}' { high: 18446744065119649793 low: 11609435414431006721 }' \
      'standing { agrees: true is_closed: true }'; do
      echo "frames: $(link link.Frame <<<"$frame" | quoted)"
    done | link LinkPetition.Traffic
  } >"$corpus/link/traffic$i"
done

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
