#!/usr/bin/env bash
# Runs a program of a Windows Python under wine, with this checkout installed:
#   tests/wine.sh python -m pytest tests/unit      tests/wine.sh catcron doctor
# The first call builds it, in $CATCRON_WINE or the user's cache. It needs micromamba and x86-64.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=${CATCRON_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/catcron-wine}
version=3.12
wine=/usr/lib/wine/wine64
python=$folder/venv/Scripts/python.exe

export WINEPREFIX=$folder/prefix WINEARCH=win64 WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winedevice.exe=;ucrtbase=n,b"
unset DISPLAY PYTHONDONTWRITEBYTECODE

# Python dies at its start if a standard stream is a regular file, so each is a pipe.
windows() { true | $wine "$@" 2>&1 | cat; }

install_wine() {
  [[ -x $wine ]] && command -v ld >/dev/null && return
  [[ $(id -u) == 0 ]] || { echo "On Debian: sudo apt-get install wine wine64 binutils" >&2 && exit 1; }
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends wine wine64 binutils >/dev/null
}

make_prefix() {
  windows wineboot --init >/dev/null
  windows winecfg -v win10
  # Rust takes its random numbers from a library that wine 8 lacks. This one forwards the call.
  printf '%s\n' 'LIBRARY bcryptprimitives.dll' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' \
    >"$folder/random.def"
  ld -m i386pep --shared --entry 0 "$folder/random.def" \
    --output "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}

make_python() {
  local create=(micromamba create --quiet --yes --root-prefix "$folder/mamba" --override-channels)
  "${create[@]}" --channel conda-forge --prefix "$folder/tools" "python=$version" uv
  "${create[@]}" --channel conda-forge --prefix "$folder/python" --platform win-64 "python=$version"
  # Folders made for Linux would hide `Lib`, since wine folds case, and _wmi crashes wine.
  rm -rf "$folder"/python/{lib,bin,DLLs/_wmi.pyd}
  # So that it starts with no PATH, as the Python from python.org does.
  cp -n "$folder"/python/Library/bin/*.dll "$folder/python" || true
  windows "$folder/python/python.exe" -m venv --without-pip "Z:$folder/venv"
  # Wine lacks this call, and `shutil` does without it where Python lacks it too.
  echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' >"$folder/venv/Lib/site-packages/wine.pth"
}

install_packages() {
  # pip would choose wheels for the machine that it runs on, and is slow under wine.
  "$folder/tools/bin/uv" pip install --quiet --python "$folder/tools/bin/python" \
    --python-platform x86_64-pc-windows-msvc --only-binary :all: --compile-bytecode \
    --target "$folder/venv/Lib/site-packages" --constraints "$checkout/requirements.lock" \
    --requirements "$checkout/pyproject.toml" \
    editables hatchling hypothesis pip psutil pytest pytest-timeout pytest-xdist trustme
  "$folder/tools/bin/python" "$checkout/tests/support/zip_packages.py" \
    "$folder/venv/Lib/site-packages" anthropic openai
  grep -qsF "${checkout//\//\\}" "$folder"/venv/Lib/site-packages/*catcron*.pth && return
  windows "$python" -m pip install --quiet --no-index --no-deps --no-build-isolation \
    --editable "Z:$checkout"
}

if [[ ! -e $python ]]; then
  mkdir -p "$folder"
  install_wine
  make_prefix
  make_python
fi
wanted=$(cat "$checkout"/{pyproject.toml,requirements.lock} <(echo "$checkout") | cksum)
if [[ $(cat "$folder/installed" 2>/dev/null) != "$wanted" ]]; then
  install_packages
  echo "$wanted" >"$folder/installed"
fi
program=$folder/venv/Scripts/$1.exe
shift
if [[ -p /dev/stdin && -p /dev/stdout ]]; then exec $wine "$program" "$@" 2> >(cat >&2); fi
windows "$program" "$@"
