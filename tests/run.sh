#!/usr/bin/env bash
# Installs what the checks need, then runs them all. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
need() { # PACKAGE COMMAND...
  local package=$1
  shift
  for name in "$@"; do command -v "$name" >/dev/null && return; done
  missing+=("$package")
}
need chromium chromium chromium-browser
need firefox-esr firefox-esr firefox
need gnome-keyring gnome-keyring-daemon
need dbus dbus-daemon
need systemd systemd-analyze
need npm npm

if ((${#missing[@]})); then
  if [[ $(id -u) == 0 ]] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
  else
    echo "Tests that need these will be skipped, or fail if CI is set: ${missing[*]}" >&2
    echo "On Debian: sudo apt-get install ${missing[*]}" >&2
  fi
fi

[[ -x .venv/bin/python ]] || python3 -m venv .venv
.venv/bin/python -m pip install --quiet --constraint requirements.lock --editable '.[test]'
npm ci --prefix tests --silent --no-audit --no-fund
PATH="$PWD/.venv/bin:$PWD/tests/node_modules/.bin:$PATH:$PWD/.venv/ntfy/bin"
# Debian 12 has no ntfy. Without one, the test against a real server is skipped.
if ! command -v ntfy >/dev/null && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$PWD/.venv/ntfy" --channel conda-forge ntfy ||
    echo "ntfy could not be installed" >&2
fi

ruff check
ruff format --check --quiet
mypy
lint-imports
biome ci --error-on-warnings --colors=off
tsc --project tests/tsconfig.json
tsc --project tests/tsconfig.examples.json
pytest --numprocesses 3 --dist loadgroup --quiet "$@"
