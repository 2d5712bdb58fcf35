#!/usr/bin/env bash
# Keeps the docs in step with the tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

problems() {
  local limit page link
  grep -oP '\bk[A-Z]\w+(?= = )' base/limits.h | while read -r limit; do
    grep -qF "\`$limit\`" docs/limits.md || echo "docs/limits.md lacks $limit"
  done
  for page in README.md docs/*.md; do
    sed -n 's/](\([^)#:]*\)[)#]/\n@\1\n/gp' "$page" | sed -n 's/^@//p' | while read -r link; do
      [[ -e $(dirname "$page")/$link ]] || echo "$page links to $link, which is not there"
    done
  done
}

found=$(problems)
echo "$found"
[[ -z $found ]]
