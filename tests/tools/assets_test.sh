#!/usr/bin/env bash
# What the daemon serves from a world's assets/, and what it does not.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

serve_assets() {
  make_world
  mkdir -p world/assets/sounds
  printf '[listen]\nhttp = "127.0.0.1:0"\n%s\n' "${1:-}" >>world/realm.toml
  printf 0123456789 >world/assets/sounds/bell.ogg
  start_daemon
}

test_files_are_served_with_their_media_types() {
  serve_assets
  head -c 3000000 /dev/urandom >'world/assets/sounds/épée +1.MP3'
  same "$(fetch /assets/sounds/%C3%A9p%C3%A9e%20+1.MP3?v=2)" 200
  cmp body 'world/assets/sounds/épée +1.MP3'
  same "$(header Content-Type)" audio/mpeg
  same "$(header X-Content-Type-Options)" nosniff
  local pair
  for pair in a.png=image/png a.woff2=font/woff2 a.css=text/css a.js=text/javascript \
    a.bin=application/octet-stream; do
    touch "world/assets/${pair%=*}"
    same "$(fetch "/assets/${pair%=*}")" 200
    has "$(header Content-Type)" "${pair#*=}"
  done
}

test_a_file_is_sent_again_only_once_it_has_changed() {
  serve_assets
  local url=/assets/sounds/bell.ogg tag
  same "$(fetch $url --head)" 200
  same "$(header Content-Length)" 10
  tag=$(header ETag)
  [[ $tag == \"*\" ]] || fail "$tag is no strong tag"
  same "$(fetch $url --header "If-None-Match: \"other\", W/$tag")" 304
  stop_daemon
  start_daemon
  same "$(fetch $url --header "If-None-Match: $tag")" 304

  cp --preserve world/assets/sounds/bell.ogg before
  printf 9876543210 >world/assets/sounds/bell.ogg
  touch --reference before world/assets/sounds/bell.ogg
  same "$(fetch $url --header "If-None-Match: $tag") $(<body)" '200 9876543210'
  same "$(fetch $url --range 2-3 --header "If-Range: $tag") $(<body)" '200 9876543210'
}

test_a_range_of_a_sound_can_be_asked_for() {
  serve_assets
  part() { echo "$(fetch /assets/sounds/bell.ogg --range "$1") $(header Content-Range) $(<body)"; }
  same "$(part 2-4)" '206 bytes 2-4/10 234'
  same "$(part 7-)" '206 bytes 7-9/10 789'
  same "$(part -2)" '206 bytes 8-9/10 89'
  same "$(part 8-99)" '206 bytes 8-9/10 89'
  same "$(part 10-)" '416 bytes */10 '
  same "$(part 0-1,4-5)" '200  0123456789'
}

test_nothing_hidden_or_outside_the_folder_is_served() {
  serve_assets
  mkdir world/assets/.git
  touch world/assets/.env world/assets/.git/config
  ln -s ../realm.toml world/assets/out.txt
  ln -s .. world/assets/up
  ln -s .env world/assets/env.txt
  ln -s sounds/bell.ogg world/assets/alias.ogg
  mkfifo world/assets/pipe.ogg
  truncate --size 33M world/assets/huge.ogg
  local path
  for path in .env .git/config ../realm.toml %2e%2e%2frealm.toml out.txt up/realm.toml env.txt \
    "$PWD/world/realm.toml" sounds '' pipe.ogg sounds/bell.ogg%00.png % huge.ogg; do
    same "$path: $(fetch "/assets/$path")" "$path: 404"
  done
  has "$(<body)" 'past the limit'
  same "$(fetch /assets/alias.ogg)" 200
}

test_a_download_may_outlast_the_time_to_log_in() {
  serve_assets $'[limits]\nlogin_ms = 1000'
  head -c 30000000 /dev/zero >world/assets/music.ogg
  same "$(fetch /assets/music.ogg --limit-rate 6M)" 200
  cmp body world/assets/music.ogg
}

test_a_maps_image_has_a_tag_and_other_sprites_may_use_it() {
  init_starter
  echo 'rubble.Sprite.image = "tiles/cave.png"' >world/prototypes/rubble.toml
  start_daemon
  same "$(fetch /images/tiles/cave.png)" 200
  same "$(fetch /images/tiles/cave.png --header "If-None-Match: $(header ETag)")" 304
  same "$(realmctl reload 2>&1 | grep -c cave.png || true)" 0
}

test_boot_and_reload_warn_of_a_missing_image() {
  make_world
  echo 'gem.Sprite.image = "assets/gem.png"' >world/prototypes/gem.toml
  start_daemon
  local warning='gem.toml:1:20: warning: the image "assets/gem.png" will not be shown'
  eventually grep -qF "$warning" daemon.log
  has "$(realmctl reload 2>&1)" "$warning"
}

test_the_socket_turns_away_pages_of_other_sites() {
  init_starter
  start_daemon
  same "$(curl -s -o /dev/null -w '%{http_code}' -H 'Connection: Upgrade' -H 'Upgrade: websocket' \
    -H 'Origin: https://elsewhere.example' "http://$(ask .listen.http status)/play")" 403
}

run_test "$@"
