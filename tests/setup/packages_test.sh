#!/usr/bin/env bash
# scripts/packages.sh on a PATH of its own, where apt-get, sudo and the compiler are stand-ins.
source "$(dirname "$0")/common.sh"

mkdir bin
for tool in bash cat env grep; do ln -s "$(command -v $tool)" bin; done
stand_in() { printf '#!%s\n%s\n' "$BASH" "$2" >"bin/$1" && chmod +x "bin/$1"; }
stand_in sudo '"$@"'
stand_in sleep :
stand_in c++ 'grep -q here.h'
install() {
  : >calls
  env -i PATH="$scratch/bin" bash -euc 'source "$0" && install_packages "$@"' "$root/scripts/packages.sh" "$@"
}
called() { [[ $(<calls) == "$1" ]] || fail "apt-get was called as: $(<calls)"; }
present=(shell=bash 'headers=<gone.h>|<here.h>' "file=$root/README.md")

# Without apt.
succeeds install "${present[@]}" only-for-debian
[[ ! -s output ]] || fail "nothing is missing"
succeeds install "${present[@]}" '?peer=<peer.h>'
said "optional (Debian's names): peer"
fails install "${present[@]}" 'library=<library.h>' tool=no-such-tool '?peer=/no/such/file'
said "Install these first (Debian's names): library tool"

# With an apt-get that finds each step locked twice.
stand_in apt-get 'shift 3; echo "$*" >>calls
case $(grep -c "^$1" calls) in
  1) echo "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 7" >&2; exit 100 ;;
  2) echo "E: Unable to acquire the dpkg frontend lock, is another process using it?" >&2; exit 100 ;;
esac'
stand_in dpkg-query '[[ $3 == known ]] && echo installed'
succeeds install "${present[@]}" known=no-such-tool
called ''
succeeds install "${present[@]}" tool=no-such-tool '?only-for-debian'
said "holds the package lock"
called "$(printf '%s\n' update{,,} "install --no-install-recommends tool only-for-debian"{,,})"

# With one that fails for another reason.
stand_in apt-get 'echo "$4" >>calls; echo "E: no network" >&2; exit 100'
fails install tool=no-such-tool
said "no network"
said "Install these first (Debian's names): tool"
called $'update\ninstall'
succeeds install '?peer=<peer.h>'
