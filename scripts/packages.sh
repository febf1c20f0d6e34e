# shellcheck shell=bash
# The Debian 12 packages that each job needs, and the function that installs the missing ones.

bench_packages=(
  g++ cmake ninja-build pkg-config liburing-dev libconcurrentqueue-dev
  libbenchmark-dev libboost-dev libcli11-dev libfmt-dev nlohmann-json3-dev libjs-chart.js
  libuv1-dev libev-dev libevent-dev libasio-dev
)
test_packages=(libgtest-dev libgmock-dev relacy-dev git file dpkg-dev chromium chromium-sandbox
               ca-certificates)
# A Node from elsewhere brings its own npm, which Debian's would conflict with.
command -v npm >/dev/null || test_packages+=(nodejs npm)
lint_packages=(clang-format clang-tidy clang-16)

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing from Debian: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
