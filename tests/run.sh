#!/usr/bin/env bash
# Installs what the checks need, then runs them all. Arguments go to pytest.
# With --quick first, it runs pytest alone, in what an earlier run installed.
# With --windows first, it runs the tests on a Windows Python under wine instead.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.venv/bin:$PWD/tests/node_modules/.bin:$PATH:$PWD/.venv/ntfy/bin:$PWD/.venv/actionlint/bin"
unset PYTHONDONTWRITEBYTECODE # Each process would compile the SDKs again.

install_programs() {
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
}

# The tests start Python over a thousand times. A distribution's build is optimised,
# and does that a quarter faster than one that pyenv has made.
fastest_python() {
  if /usr/bin/python3 -c 'import ensurepip, tomllib' 2>/dev/null; then
    echo /usr/bin/python3
  else
    echo python3
  fi
}

install_python_packages() {
  [[ -x .venv/bin/python ]] || "${PYTHON:-$(fastest_python)}" -m venv .venv
  [[ -x .venv/bin/uv ]] || .venv/bin/python -m pip install --quiet --constraint requirements.lock uv
  .venv/bin/uv pip install --quiet --python .venv --constraint requirements.lock --editable '.[test]'
  # Compile these now, and not within some test's time limit.
  .venv/bin/python -c 'import mcp, openai' &
  .venv/bin/python -c 'import anthropic'
  wait $!

  # Debian 12 has neither of these. The checks that need one are skipped without it.
  for program in ntfy actionlint; do
    if ! command -v $program >/dev/null && command -v micromamba >/dev/null; then
      micromamba create --yes --quiet --prefix "$PWD/.venv/$program" --channel conda-forge $program ||
        echo "$program could not be installed" >&2
    fi
  done
}

lint() {
  ruff check
  ruff format --check --quiet
  biome ci --error-on-warnings --colors=off
  lint-imports
  tsc --project tests/tsconfig.json
  tsc --project tests/tsconfig.examples.json
  mypy --platform linux --cache-dir .mypy_cache/linux
  for system in darwin win32; do
    mypy --platform $system --cache-dir .mypy_cache/$system --config-file tests/mypy-other-systems.ini
  done
  if command -v actionlint >/dev/null; then actionlint; else echo "actionlint is skipped"; fi
  python -m tests.support.wheels
}

test_shim() {
  # Older ones cannot load the extension's modules as they stand.
  if node -e 'process.exit(+!process.features.require_module)'; then
    node --no-warnings --test --test-reporter=dot tests/shim/*.test.js
  else
    echo "The extension's unit tests are skipped: they need Node 20.19, 22.12 or newer." >&2
    [[ -z ${CI:-} ]]
  fi
}

if [[ ${1:-} == --quick ]]; then exec pytest --quiet "${@:2}"; fi

# Job control gives the job a process group, so that Ctrl-C or a failure here can end all of it.
in_background() {
  set -m
  "$@" </dev/null &
  set +m
  trap 'for job in $(jobs -p); do kill -- "-$job"; done' EXIT
}

in_background install_python_packages
install_programs
npm ci --prefix tests --silent --no-audit --no-fund
wait $!

if [[ ${1:-} == --windows ]]; then
  shift
  export CATCRON_WINE=${CATCRON_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/catcron-wine}
  # For the tests' own files and pipes. The programs that they start are not given it.
  windows=(env PYTHONUTF8=1 tests/wine.sh python -m)
  "${windows[@]}" pytest --numprocesses 2 --quiet -rsf --timeout 600 tests/unit tests/stdio \
    --ignore tests/stdio/agent/test_local_model.py "$@"
  "${windows[@]}" tests.support.crashes 100
  exec pytest --quiet tests/browser/test_windows_host.py
fi

# Hundreds of new databases and browser profiles cost less in memory, where there is room for them.
if findmnt --noheadings --options nonoexec --bytes --output AVAIL /dev/shm 2>/dev/null |
  awk '$1 > 4e9 { found = 1 } END { exit !found }'; then
  export PYTEST_DEBUG_TEMPROOT=/dev/shm
fi

# The linters run beside the tests, and report after them.
report=.venv/lint.log
in_background lint >$report 2>&1
status=0
test_shim || status=$?
# More workers than cores, since many tests spend their time waiting.
pytest --numprocesses 4 --dist loadgroup --quiet "$@" || status=$?
wait $! || status=$?
cat $report
if ((status)); then echo "A test or a linter failed." >&2; fi
exit $status
