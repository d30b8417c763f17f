#!/usr/bin/env bash
# Runs the check once, for the annotations, the step's summary and SARIF.
set -euo pipefail

command=("$KUBEVET" check --format github --report "markdown=$GITHUB_STEP_SUMMARY")
[[ -z $SARIF ]] || command+=(--report "sarif=$SARIF")
if [[ -z $BASE ]]; then
  command+=(--no-base)
else
  command+=(--base "$BASE")
  [[ $CHANGED == false ]] || command+=(--changed)
fi

# Split into words, with no pattern expanded.
set -f
for flag in $ARGS; do command+=("$flag"); done
command+=(--)
while read -r path; do
  [[ -z $path ]] || command+=("$path")
done <<<"$PATHS"
exec "${command[@]}"
