#!/usr/bin/env bash
# A realm that is open to strangers: behind a real nginx, with certificates, and sent bad requests.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

manual=$(realpath "$(dirname "$0")/../../docs/hosting.md")

# run_starter_with LINES puts those in place of its [listen].
run_starter_with() {
  init_starter
  sed -i '/^\[listen\]/,/^$/d' world/realm.toml
  printf '\n%s\n' "$1" >>world/realm.toml
  start_daemon
}

# make_certificate NAME writes NAME.pem and NAME.key.
make_certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj "/CN=$1" \
    -keyout "$1.key" -out "$1.pem" 2>/dev/null
}

logged() { grep -qF -- "$1" daemon.log; }

# run_behind_nginx LIMITS starts both as the manual has them, and leaves nginx's address in $front.
run_behind_nginx() {
  local back
  # shellcheck disable=SC2016  # The backquotes are Markdown.
  run_starter_with "$(sed -n '/^# realm.toml, behind nginx/,/^```/{/^```/d;s/:8080/:0/;p}' "$manual")
[limits]
$1"
  back=$(ask .listen.http status)
  # nginx cannot pick a free port. While the realm has this one, nobody else can pick it either.
  front=127.0.0.100:${back#*:}
  make_certificate play
  {
    echo 'daemon off; master_process off; pid nginx.pid; events {} http { access_log off;'
    printf '%s_temp_path .;\n' client_body proxy fastcgi scgi uwsgi
    sed -n "/^\`\`\`nginx/,/^\`\`\`/{/^\`\`\`/d; s/443/$front/; s/127.0.0.1:8080/$back/
      s|/etc/ssl/realm/chain.pem|play.pem|; s|/etc/ssl/realm/key.pem|play.key|; p}" "$manual"
    echo '}'
  } >nginx.conf
  /usr/sbin/nginx -p "$PWD" -c nginx.conf -e stderr 2>>daemon.log &
  helpers+=($!)
  eventually test -s nginx.pid
}

# calls WHO FROM [HEADER...] asks nginx for a WebSocket from that address, and waits for the answer.
# All that comes back goes to the file WHO.
calls() {
  local line
  exec {line}> >(exec socat - "OPENSSL:$front,verify=0,bind=$2" >"$1")
  helpers+=($!)
  lines[$1]=$line
  types "$1" 'GET /play HTTP/1.1' 'Host: play.example.com' 'Upgrade: websocket' \
    'Connection: Upgrade' 'Sec-WebSocket-Version: 13' \
    'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==' "${@:3}" ''
  gets "$1" 'HTTP/1.1 '
}

gets() { eventually grep -qasF -- "$2" "$1"; }

# logs_in WHO NAME PASSWORD [CREATE] sends a Login, in a frame whose mask is all zeros.
logs_in() {
  local size=$((8 + ${#2} + ${#3})) frame
  printf -v frame '\\x%02x' 0x82 $((0x80 + 2 + size)) 0 0 0 0 0x12 $size 0x08 1 0x20 "${4:-0}"
  printf '%b' "$frame$(printf '\\x12\\x%02x%s\\x1a\\x%02x%s' ${#2} "$2" ${#3} "$3")" >&"${lines[$1]}"
}

test_behind_nginx_wrong_passwords_lock_out_only_their_sender() {
  run_behind_nginx 'failed_logins = 1'
  calls guess 127.0.0.2 'X-Forwarded-For: 127.0.0.3'
  logs_in guess nobody secret
  gets guess 'password is wrong'
  calls disguised 127.0.0.2 'X-Forwarded-For: 192.0.2.1' 'X-Forwarded-For: 127.0.0.1'
  logs_in disguised nobody secret
  gets disguised 'too many failed logins'
  calls framed 127.0.0.3
  logs_in framed nobody secret
  gets framed 'password is wrong'
}

test_behind_nginx_accounts_and_connections_count_by_the_real_address() {
  run_behind_nginx $'new_accounts = 1\nconnections_per_address = 2'
  local i
  for i in {2..9}; do
    calls "p$i" "127.0.0.$i"
    logs_in "p$i" "player$i" secret 1
    eventually logged "player$i: logged in from 127.0.0.$i"
  done
  calls second 127.0.0.2
  calls third 127.0.0.2
  gets third 'too many connections'
  logs_in second another secret 1
  gets second 'Too many accounts'
}

test_behind_nginx_only_the_realms_own_page_may_connect() {
  run_behind_nginx ''
  calls own 127.0.0.2 'Origin: https://play.example.com'
  has "$(head -n 1 own)" ' 101 '
  calls foreign 127.0.0.2 'Origin: https://evil.example'
  has "$(head -n 1 foreign)" ' 403 '
  same "$(curl -sk --noproxy '*' -o body -w '%{http_code}' "https://$front/messages.json")" 200
  same "$(curl -sk --noproxy '*' -o body -w '%{http_code}' -H 'Host: localhost' "https://$front/metrics")" 404
}

test_the_headers_of_a_proxy_are_believed_from_nobody_else() {
  run_starter_with $'[listen]\nhttp = "127.0.0.1:0"\nproxies = ["127.0.0.1"]'
  local asks=(/play -H 'Upgrade: websocket' -H 'Connection: Upgrade' -H 'X-Forwarded-Proto: https'
    -H 'Host: play.example.com' -H 'Origin: https://play.example.com')
  same "$(fetch "${asks[@]}" --interface 127.0.0.2)" 403
  # It gets as far as the handshake, for which it lacks a key.
  same "$(fetch "${asks[@]}")" 400
}

# serves LISTENER NAME succeeds if a new connection gets that certificate.
serves() {
  [[ $(openssl s_client -connect "$(ask ".listen.$1" status)" </dev/null 2>&1) == *"subject=CN = $2"* ]]
}

test_a_renewed_certificate_is_taken_up_and_a_broken_one_is_not() {
  make_certificate old
  make_certificate new
  cp old.pem chain.pem
  cp old.key key.pem
  run_starter_with '[listen]
http = "127.0.0.1:0"
telnet_tls = "127.0.0.1:0"
certificate = "../chain.pem"
private_key = "../key.pem"'
  local line
  exec {line}> >(exec socat - "OPENSSL:$(ask .listen.telnet_tls status),verify=0" >ann)
  helpers+=($!)
  lines[ann]=$line
  types ann 'create ann secret'
  gets ann 'Welcome, ann.'

  cat new.pem <(head -c 200 old.pem) >chain.pem
  eventually logged 'the old certificate stays in use: cannot use world/../chain.pem as the certificate'
  cp new.pem chain.pem
  eventually logged 'stays in use: world/../key.pem is not the key of world/../chain.pem'
  has "$(realmctl check 2>&1)" 'warning: world/../key.pem is not the key of'
  openssl x509 -in old.pem -signkey old.key -days -1 -out chain.pem 2>/dev/null
  eventually logged 'stays in use: the certificate in world/../chain.pem has expired'
  cp new.pem chain.pem
  rm key.pem
  mkfifo key.pem
  eventually logged 'stays in use: cannot read the private key'
  serves http old
  serves telnet_tls old

  mv new.key key.pem
  eventually logged 'the new certificate in world/../chain.pem is in use'
  serves http new
  serves telnet_tls new
  types ann 'say still here' quit
  gets ann 'You say: still here'
  gets ann 'Goodbye.'
  stop_daemon
}

test_a_download_outlasts_the_time_to_log_in() {
  run_starter_with $'[listen]\nhttp = "127.0.0.1:0"\ntelnet = "127.0.0.1:0"\n[limits]\nlogin_ms = 1500'
  head -c 4000000 /dev/urandom >world/assets/long.ogg
  dial listener http
  types listener 'GET /assets/long.ogg HTTP/1.1' ''
  # It reads nothing while four others run out of time, one after the other.
  for _ in 1 2 3 4; do
    dial idler
    reads idler 'too long to log in'
  done
  tail -c 4000000 <&"${lines[listener]}" | cmp - world/assets/long.ogg
}

# status_for LISTENER REQUEST sends all of it, and only then reads.
status_for() {
  local status
  dial caller "$1"
  printf '%b' "$2" >&"${lines[caller]}"
  read -r -t 60 -u "${lines[caller]}" _ status _
  echo "$status"
}

test_a_bad_request_is_told_what_is_wrong_with_it() {
  run_starter_with $'[listen]\nhttp = "127.0.0.1:0"\nmetrics = "127.0.0.1:0"'
  local port long many
  printf -v long '%0300000d' 0
  printf -v many 'X-%d: 1\\r\\n' {1..2000}
  for port in http metrics; do
    same "$(status_for $port "GET /none HTTP/1.1\r\nCookie: ${long::8000}\r\n\r\n")" 404
    same "$(status_for $port "GET / HTTP/1.1\r\nCookie: ${long::9000}\r\n\r\n")" 431
    same "$(status_for $port "GET / HTTP/1.1\r\nCookie: $long\r\n\r\n")" 431
    same "$(status_for $port "GET / HTTP/1.1\r\n$many\r\n")" 431
    same "$(status_for $port "GET /$long HTTP/1.1\r\n\r\n")" 414
    same "$(status_for $port "POST / HTTP/1.1\r\nContent-Length: ${#long}\r\n\r\n$long")" 413
    same "$(status_for $port 'GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n')" 413
    same "$(status_for $port 'GET / HTTP/1.1\r\nno colon\r\n\r\n')" 400
    same "$(status_for $port 'create ann secret\r\n\r\n')" 400
  done
}

run_test "$@"
