"""This user's part of the Windows registry. Keys are named from HKCU\\Software down."""

import os
import sys
from contextlib import suppress


def shown(key: str) -> str:
    return rf"HKCU\{_path(key)}"


def _path(key: str) -> str:
    # The registry has no other home to point tests to, as HOME does for files.
    return rf"{os.environ.get('CATCRON_REGISTRY', 'Software')}\{key}"


if sys.platform == "win32":
    import winreg

    _USER = winreg.HKEY_CURRENT_USER

    def read(key: str, name: str = "") -> str | None:
        with suppress(FileNotFoundError), winreg.OpenKey(_USER, _path(key)) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
        return None

    def write(key: str, text: str, name: str = "") -> None:
        with winreg.CreateKey(_USER, _path(key)) as opened:
            winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, text)

    def delete(key: str, name: str = "") -> None:
        """One value, or with no name the key."""
        with suppress(FileNotFoundError):
            if not name:
                return winreg.DeleteKey(_USER, _path(key))
            with winreg.OpenKey(_USER, _path(key), access=winreg.KEY_SET_VALUE) as opened:
                winreg.DeleteValue(opened, name)
        return None
