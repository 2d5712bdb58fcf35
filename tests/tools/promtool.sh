# shellcheck shell=bash
# fetch_promtool BUILD leaves Prometheus's promtool in that folder, and uses the present one for
# scratch. Debian has it only with the server, which installing would start; so this unpacks it, with
# package lists of its own, which takes no root.
fetch_promtool() {
  [[ ! -x $1/promtool ]] || return 0
  if command -v promtool >/dev/null; then
    ln -sf "$(command -v promtool)" "$1/promtool"
    return
  fi
  mkdir -p apt/lists/partial apt/cache
  local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$PWD/apt/lists"
    -o Dir::Cache="$PWD/apt/cache")
  "${apt[@]}" update
  "${apt[@]}" download prometheus
  dpkg-deb --extract prometheus_*.deb prometheus
  # Another test may be doing the same.
  cp prometheus/usr/bin/promtool "$1/promtool.$$"
  mv "$1/promtool.$$" "$1/promtool"
}
