# shellcheck shell=bash
# Leaves the caller in a copy of the last commit, with a fresh environment on the PATH. Both go when it ends.
set -euo pipefail
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
export TREEMATCH_DATA=${TREEMATCH_DATA:-$checkout/../shared/data}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "$checkout" "$work/source"
cd "$work/source" || exit
"${PYTHON:-python3}" -m venv "$work/venv"
export PATH="$work/venv/bin:$PATH"
