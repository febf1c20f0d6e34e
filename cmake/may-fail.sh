# shellcheck shell=sh
# may-fail.sh TARGET COMMAND...: a compile or link command whose failure does not stop the build.
# Its output is then removed, so that nothing stale is used and the next build tries again.
target=$1
shift
"$@" && exit
while [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done
rm -f "${2:?}"
echo "Left out: $target. It does not build here, for the reason above." >&2
