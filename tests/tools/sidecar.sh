# shellcheck shell=bash
# A real realm-sidecar, for a script that has sourced harness.sh.

export bridge site

# start_sidecar OPTION... sets $bridge and $site. It ends with the test.
start_sidecar() {
  local line
  rm -f sidecar-ready
  mkfifo sidecar-ready
  setpriv --pdeathsig KILL realm-sidecar --bridge 127.0.0.1:0 --http 127.0.0.1:0 \
    --database "$(mktemp -u -p .)" "$@" >sidecar-ready 2>sidecar.log &
  read -r line <sidecar-ready || fail "the sidecar did not start: $(<sidecar.log)"
  [[ $line =~ (127[0-9.:]+).*(http://[0-9.:]+) ]]
  bridge=${BASH_REMATCH[1]} site=${BASH_REMATCH[2]}
}

# visit PATH [CURL_OPTION...] prints the HTTP status, and leaves the files `body` and `headers`.
visit() {
  curl --silent --noproxy '*' --output body --dump-header headers --write-out '%{http_code}' \
    "${@:2}" "$site$1"
}

is_connected() { visit /api/status >/dev/null && [[ $(jq .connected body) == "$1" ]]; }
