#!/usr/bin/env bash
# Each folder of bench/ includes only itself and the folders below it.
set -euo pipefail
cd "$1"

declare -A may_include=(
  [support]=""
  [results]="support"
  [report]="support results workloads/catalog.hpp"
  [replay]="support workloads"
  [run]="support results replay workloads/catalog.hpp"
  [compare]="support results report run"
  [trace]="support matrix.hpp"
)
status=0
for folder in "${!may_include[@]}"; do
  allowed="${may_include[$folder]:+${may_include[$folder]// /|}|}$folder|embedded"
  includes=$(grep -rn '^#include "' "$folder")
  if grep -vE "#include \"($allowed)[/\"]" <<<"$includes"; then status=1; fi
done
exit $status
