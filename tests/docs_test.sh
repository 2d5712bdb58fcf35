#!/usr/bin/env bash
# Keeps the docs in step with the tree.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# captured PATTERN FILE... prints each match of a Perl pattern once, and fails if there is none.
captured() { grep -ohPz "$@" | tr '\0' '\n' | sort -u; }

# The functions and handlers that the C++ gives to scripts and tests.
script_api() {
  captured '(\{|Verb<[^>]*>\()"\K[a-z_]+(?="(, [A-Z[]|\)))' dungeon/script/{interpreter,*_api}.cc
  captured '(On|Telling|OfInjury|CustomsEvent)<[^>]*>\(\s*"\K[a-z_]+' dungeon/script/{events,*_api}.cc |
    sed 's/^/on_/'
  captured '(\{"(?=[a-z_]+", [A-Z])|\nfunction (world\.|methods:)?)\K[a-z_]+' \
    realm/content_test/{world_api.cc,prelude.h}
  captured 'lua_register\([^"]*"\K[a-z_]+' realm/content_test/*.cc
}

problems() {
  local limit page link names described
  names=$(script_api | sort -u)
  described=$(tools/lua-reference/generate.sh --names | sort -u)
  comm -23 <(echo "$names") <(echo "$described") | sed 's|^|tools/lua-reference/api/ lacks |'
  comm -13 <(echo "$names") <(echo "$described") | sed 's|^|the C++ does not register |'
  tools/lua-reference/generate.sh --check 2>&1 || true
  grep -oP '\bk[A-Z]\w+(?= = )' base/limits.h | while read -r limit; do
    grep -qF "\`$limit\`" docs/limits.md || echo "docs/limits.md lacks $limit"
  done
  for page in README.md docs/*.md; do
    sed -n 's/](\([^)#: ]*\)[)#]/\n@\1\n/gp' "$page" | sed -n 's/^@//p' | while read -r link; do
      [[ -e $(dirname "$page")/$link ]] || echo "$page links to $link, which is not there"
    done
  done
}

found=$(problems)
echo "$found"
[[ -z $found ]]
