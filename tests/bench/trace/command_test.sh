#!/bin/bash
# The trace command as a user meets it: flags, output streams and exit statuses.
# Usage: command_test.sh TICKBENCH
set -u
tickbench=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch" || exit
failures=0

# expect STATUS STDOUT_PATTERN STDERR_PATTERN ARGUMENT...
expect() {
  local status=$1 out_pattern=$2 err_pattern=$3 out found
  shift 3
  out=$("$tickbench" trace "$@" 2>err)
  found=$?
  # shellcheck disable=SC2053 # The patterns are globs.
  [[ $found == "$status" && $out == $out_pattern && $(<err) == $err_pattern ]] && return
  printf 'FAILED: trace %s\nstatus %s\n%s\n%s\n' "$*" "$found" "$out" "$(<err)"
  failures=$((failures + 1))
}

main='"main": [{"nextTick": [{"log": "b"}]}, {"log": "a"}]'
echo "{$main, \"expect\": {\"node\": [\"a\", \"b\"]}}" >right.json
echo "{$main, \"expect\": {\"node\": [\"b\", \"a\"]}}" >wrong.json
printf '\xef\xbb\xbf{\r\n%s\r\n}\r\n' "$main" >windows.json
cat right.json wrong.json >both.jsonl

expect 0 $'a\nb' '' wrong.json
expect 0 $'a\nb' '' windows.json --loop node-legacy --queue deque --jobs queued --timers wheel
expect 0 $'a\nb' '' - <right.json
expect 0 '*nextTick*0  b' '' right.json --explain
expect 0 '*node-legacy*The loops agree.' '*browser loop lacks nextTick*' right.json --loop all
expect 0 '*process.nextTick(*' '' right.json --js
expect 0 $'a\nb' '' right.json --html run.html
expect 0 '<!doctype html>*</html>' '' right.json --html -
expect 0 '<!doctype html>*</html>' '' right.json --html /dev/fd/1

expect 0 '1 of 1 expectations met' '' right.json --check --queue all --jobs all --timers all
expect 1 'wrong.json: node loop*line 1 differs*1 of 2 expectations met' '' --check right.json wrong.json
expect 1 'wrong.json: node loop, ring queue, queued jobs, heap timers: *' '' --check wrong.json --jobs queued --timers heap
expect 1 'both.jsonl:2: *' '' --check both.jsonl
expect 2 '' '*nothing to check*node-legacy*' right.json --check --loop node-legacy
expect 2 '' '*nothing to check*' windows.json --check

expect 2 '' '*right.json: line 1, column 11: main?0?: *lacks nextTick; try --loop node' right.json --loop browser
expect 2 '' '*cannot read missing.json*' missing.json
expect 2 '' '*--loop*' right.json --loop deno
expect 2 '' '*--timers*' right.json --timers tree
expect 2 '' '*only with --check*' right.json --jobs all
expect 2 '' '*only --check*' both.jsonl
expect 2 '' '*also an input*' right.json --html right.json
expect 2 '' '*cannot write*' right.json --html missing/run.html

# Wherever memory runs out, the command says so. A sanitizer cannot even start under such a limit.
if (ulimit -v 200000 && "$tickbench" --version) &>/dev/null; then
  echo "{\"main\": [$(yes '{"nextTick":[]},' | head -n 950000) {\"log\": \"end\"}]}" >long.json
  echo '{"main": [{"repeat": 2e6, "do": [{"nextTick": []}]}]}' >ticks.json
  echo '{"main": [{"async": [{"repeat": 1e6, "do": [{"then": []}]}]}, {"catch": [], "on": "^"}]}' >caught.json
  for kibibytes in 40000 55000 70000; do
    for scenario in long.json ticks.json caught.json; do
      (ulimit -v $kibibytes && expect 2 '' '*out of memory*' $scenario && exit $failures)
      failures=$?
    done
  done
fi

exit $((failures > 0))
