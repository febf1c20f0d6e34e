# shellcheck shell=bash disable=SC2034
# The Debian 12 and 13 packages that each job needs, and the function that installs the missing ones.
#
# An entry is PACKAGE=SIGN. The sign shows that it is there although apt did not install it: a
# <header>, a /file or a command. Without a sign, only Debian needs the package. A leading ? marks one
# that the job can do without, at the cost of some rows, features or tests.

bench_packages=(
  "g++=${CXX:-c++}" cmake=cmake ninja-build=ninja 'liburing-dev=<liburing.h>'
  'libbenchmark-dev=<benchmark/benchmark.h>' 'libboost-dev=<boost/version.hpp>'
  'libcli11-dev=<CLI/CLI.hpp>' 'libfmt-dev=<fmt/format.h>' 'nlohmann-json3-dev=<nlohmann/json.hpp>'
  '?pkg-config=pkg-config' '?esbuild=esbuild'
  '?libjs-chart.js=/usr/share/javascript/chart.js/chart.min.js'
  '?libconcurrentqueue-dev=<concurrentqueue/concurrentqueue.h>|<concurrentqueue/moodycamel/concurrentqueue.h>'
  '?libuv1-dev=<uv.h>' '?libev-dev=<ev.h>' '?libevent-dev=<event2/event.h>' '?libasio-dev=<asio.hpp>'
  '?libcapnp-dev=<kj/async-unix.h>' '?libtbb-dev=<tbb/concurrent_queue.h>'
  '?libreaderwriterqueue-dev=<readerwriterqueue/readerwriterqueue.h>'
  '?libatomic-queue-dev=<atomic_queue/atomic_queue.h>'
  '?libgtest-dev=<gtest/gtest.h>'  # For whoever then links tick::testing.
)
# What Debian 12 and 13 name differently. CI's clang is 16 on Debian 12, whose default is 14.
clang_version=19 mozjs_version=128
if grep -qs '^12\.' /etc/debian_version; then clang_version=16 mozjs_version=102; fi
test_packages=(
  "?libmozjs-$mozjs_version-dev=<mozjs-128/jsapi.h>|<mozjs-102/jsapi.h>"
  'libgtest-dev=<gtest/gtest.h>' '?relacy-dev=<relacy/relacy.hpp>' '?libjemalloc2'
  '?libglib2.0-dev=<glib-2.0/glib.h>' '?git=git' '?nodejs=node' '?npm=npm' '?ca-certificates'
  '?chromium=chromium|chromium-browser|google-chrome' '?chromium-sandbox'
)
clangxx=clang++-$clang_version
ci_packages=(
  clang-format=clang-format clang-tidy=clang-tidy "clang-$clang_version=$clangxx"
  "libclang-rt-$clang_version-dev" file=file dpkg-dev=dpkg-shlibdeps
)

has_command() { command -v "$1" >/dev/null; }

# Succeeds if any of the signs, which | separates, is there.
has_sign() {
  local sign signs
  IFS='|' read -ra signs <<<"$1"
  for sign in "${signs[@]}"; do
    case $sign in
      '<'*)
        # shellcheck disable=SC2086  # Both variables may hold several words.
        printf '#if !__has_include(%s)\n#error\n#endif\n' "$sign" |
          ${CXX:-c++} ${CXXFLAGS:-} -E -xc++ - &>/dev/null
        ;;
      /*) [[ -e $sign ]] ;;
      *) has_command "${sign%% *}" ;;
    esac && return
  done
  return 1
}

# Prints the packages of these entries that are not there, each with its ? if it has one.
missing_packages() {
  local entry name
  for entry in "$@"; do
    name=${entry%%=*}
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "${name#\?}" 2>/dev/null) == installed* ]] && continue
    if [[ $entry == *=* ]]; then has_sign "${entry#*=}" && continue; else has_command apt-get || continue; fi
    echo "$name"
  done
}

# Runs apt-get as root, and waits while another program holds a package lock. apt-get itself would
# wait only for dpkg's, and not for those on the lists and the downloads.
apt_get() {
  local as_root=() output give_up=$((SECONDS + 1800)) told=
  local busy='Could not get lock|is another process using it'
  ((EUID == 0)) || as_root=(sudo)
  until output=$("${as_root[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=10 "$@" 2>&1 </dev/null); do
    if [[ ! $output =~ $busy ]] || ((SECONDS > give_up)); then
      echo "$output" >&2
      return 1
    fi
    [[ $told ]] || echo "Another program holds the package lock. Waiting for up to 30 minutes." >&2
    told=yes
    sleep 2
  done
}

# Installs what is missing if it can. Fails if a package without a ? is missing after that.
install_packages() {
  local name missing needed=() optional=()
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]})) && has_command apt-get; then
    echo "Installing from Debian: ${missing[*]#\?}" >&2
    apt_get update || true  # One source may be broken while the others have all that we need.
    apt_get install --no-install-recommends "${missing[@]#\?}" && return
    mapfile -t missing < <(missing_packages "$@")
  fi
  for name in "${missing[@]}"; do
    if [[ $name == \?* ]]; then optional+=("${name#\?}"); else needed+=("$name"); fi
  done
  ((${#optional[@]} == 0)) || echo "Missing, but optional (Debian's names): ${optional[*]}" >&2
  ((${#needed[@]} == 0)) || { echo "Install these first (Debian's names): ${needed[*]}" >&2 && return 1; }
}
