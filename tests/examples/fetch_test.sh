#!/usr/bin/env bash
# Has the example fetch the checkout's last commit with FetchContent. It compiles the example's own
# sources; with --link it builds Realmkeep's too, which takes minutes, and runs the program.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd -P "$scratch"
export CCACHE_BASEDIR=$PWD

fail() {
  echo "$*" >&2
  exit 1
}

cp -r "$checkout/examples/sentry" project
cmake -S project -B build -G Ninja --log-level=WARNING --no-warn-unused-cli \
  -DREALMKEEP_GIT_URL="file://$checkout" -DREALMKEEP_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON

targets=$(ninja -C build -t targets all)
if grep -E '^(realmd|realmctl|core_tests):' <<<"$targets"; then
  fail "Realmkeep added its programs or tests to the project"
fi
command=$(ninja -C build -t commands -s CMakeFiles/sentryd.dir/main.cc.o)
if grep -E -e ' -(W|O|g[0-9 ]|fsanitize|DNDEBUG)' <<<"$command"; then
  fail "Realmkeep forced its flags on the project"
fi

if [[ ${1:-} == --link ]]; then
  cmake --build build
  build/sentryd --check project/world
else
  # Asked for these objects, Ninja would build every library first.
  cd build
  ninja -t commands sentryd | grep -e '--cpp_out=' -e '-o CMakeFiles/sentryd.dir/' | bash -e
  [[ -s CMakeFiles/sentryd.dir/main.cc.o ]] || fail "the example was not compiled"
fi
