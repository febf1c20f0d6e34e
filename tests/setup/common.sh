# shellcheck shell=bash disable=SC2034
# A scratch folder and assertions for the tests beside this file.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "line ${BASH_LINENO[-2]}: $1, after this output:" && cat output
  exit 1
}
succeeds() { "$@" >output 2>&1 || fail "$* failed"; }
fails() { ! "$@" >output 2>&1 || fail "$* succeeded"; }
said() { grep -qF -- "$1" output || fail "nothing said '$1'"; }
never_said() { ! grep -qF -- "$1" output || fail "something said '$1'"; }
