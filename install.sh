#!/bin/sh
# Installs catcron from this folder into an environment of its own, without root, registers it with
# each browser found, and sets up its login service. Run it again to upgrade; `catcron uninstall`
# undoes it.
set -eu

usage="usage: ./install.sh [--demo] [--no-service]

  --demo        then watch a task fire in a throwaway browser profile
  --no-service  do not set up the login service

PYTHON names the Python to use (3.11 or newer); otherwise one is looked for on PATH,
and if there is none, uv fetches one."

no_python="Python 3.11 or newer was not found. Do one of these, then run this again:
  - install uv, which fetches a Python: https://docs.astral.sh/uv/ (or brew install uv)
  - install Python from https://www.python.org/downloads/ or with your package manager
  - name one that is not on PATH: PYTHON=/path/to/python3 $0"

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

is_new_enough() {
  "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# Prints a Python that is new enough, or nothing.
find_python() {
  for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python; do
    if is_new_enough "$python"; then printf '%s\n' "$python" && return; fi
  done
}

make_environment() {
  # One that still works is kept. An upgrade of the system's Python breaks it.
  if "$environment/bin/python" -m pip --version >/dev/null 2>&1; then return; fi
  python=${PYTHON:-$(find_python)}
  if [ -n "$python" ]; then
    is_new_enough "$python" || fail "PYTHON=$python is not Python 3.11 or newer"
  elif ! command -v uv >/dev/null; then
    fail "$no_python"
  fi
  (umask 077 && mkdir -p "$data")
  if [ -n "$python" ]; then
    "$python" -m venv --clear "$environment" ||
      fail "could not make a virtual environment. On Debian and Ubuntu: apt install python3-venv"
  else
    rm -rf "$environment"
    uv venv --quiet --no-project --seed --python '>=3.11' "$environment" ||
      fail "uv could not get a Python; its message is above"
  fi
}

link_command() {
  # `catcron uninstall` knows the environment for ours by this link, and finds the command by it.
  ln -sfn "$command" "$environment/catcron-command"
  mkdir -p "$bin"
  if [ -e "$command" ] && [ "$(readlink "$command")" != "$catcron" ]; then
    printf '\n%s is something else and was left alone. The command is %s\n' "$command" "$catcron"
    return
  fi
  ln -sfn "$catcron" "$command"
  case ":$PATH:" in
    *":$bin:"*) ;;
    *) printf '\nTo run catcron by name, add this to your shell profile:\n  %s\n' "$path_line" ;;
  esac
}

demo=false
no_service=
for argument in "$@"; do
  case $argument in
    --demo) demo=true ;;
    --no-service) no_service=$argument ;;
    -h | --help) printf '%s\n' "$usage" && exit ;;
    *) fail "unknown option $argument; see --help" 2 ;;
  esac
done

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}/catcron
environment=$data/catcron-venv
catcron=$environment/bin/catcron
bin=$HOME/.local/bin
command=$bin/catcron
path_line="export PATH=\"\$HOME/.local/bin:\$PATH\""

[ -f "$source/pyproject.toml" ] || fail "run the install.sh that is in a copy of catcron's source"
printf 'Installing catcron into %s\n' "$environment"
make_environment
# pip builds and installs a folder afresh each time, even if its version has not changed.
"$environment/bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary \
  --upgrade "$source" || fail "pip could not install catcron; its message is above"
"$catcron" install ${no_service:+"$no_service"}
link_command

if $demo; then
  echo
  exec "$catcron" demo
fi
