#!/usr/bin/env bash
# Installs what the checks need, then runs them all. Arguments go to pytest.
# With --windows first, it runs the tests on a Windows Python under wine instead.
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
PATH="$PWD/.venv/bin:$PWD/tests/node_modules/.bin:$PATH"

if [[ ${1:-} == --windows ]]; then
  shift
  export CATCRON_WINE=${CATCRON_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/catcron-wine}
  # For the tests' own files and pipes. The programs that they start are not given it.
  windows=(env PYTHONUTF8=1 tests/wine.sh python -m)
  "${windows[@]}" pytest --numprocesses 2 --quiet -rsf --timeout 600 tests/unit tests/stdio "$@"
  "${windows[@]}" tests.support.crashes 100
  exec pytest --quiet tests/browser/test_windows_host.py
fi

# Debian 12 has neither of these. The checks that need one are skipped without it.
for program in ntfy actionlint; do
  PATH=$PATH:$PWD/.venv/$program/bin
  if ! command -v $program >/dev/null && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$PWD/.venv/$program" --channel conda-forge $program ||
      echo "$program could not be installed" >&2
  fi
done

ruff check
ruff format --check --quiet
for system in linux darwin win32; do mypy --platform $system --cache-dir .mypy_cache/$system; done
lint-imports
biome ci --error-on-warnings --colors=off
tsc --project tests/tsconfig.json
tsc --project tests/tsconfig.examples.json
if command -v actionlint >/dev/null; then actionlint; else echo "actionlint is skipped" >&2; fi
python -m tests.support.wheels
pytest --numprocesses 3 --dist loadgroup --quiet "$@"
