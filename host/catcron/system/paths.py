"""Where catcron keeps things.

The relay imports this at every start, so it does without pathlib and platformdirs:
either would use up the relay's allowance of time and memory.
"""

import os
import sys

# On Windows this is a file that holds the name of a pipe, and its secret.
SOCKET_NAME = "engine.sock"


def config_root() -> str:
    """The folder under which programs, browsers among them, keep their settings."""
    return _user_folder("XDG_CONFIG_HOME", "~/.config")


def data_root() -> str:
    return _user_folder("XDG_DATA_HOME", "~/.local/share")


def home() -> str:
    return _chosen_home() or os.path.join(data_root(), "catcron")


def make_home() -> str:
    os.makedirs(home(), mode=0o700, exist_ok=True)
    os.chmod(home(), 0o700)
    return home()


def change_to_home() -> None:
    if "CATCRON_HOME" in os.environ:
        os.environ["CATCRON_HOME"] = home()  # It may have been relative.
    os.chdir(make_home())


def settings_file() -> str:
    return os.path.join(_chosen_home() or os.path.join(config_root(), "catcron"), "settings.toml")


def database_file() -> str:
    return os.path.join(home(), "catcron.db")


def lock_file() -> str:
    return os.path.join(home(), "engine.lock")


def log_file() -> str:
    return os.path.join(home(), "engine.log")


def crash_file() -> str:
    """The stderr of the latest engine that a client started."""
    return os.path.join(home(), "engine.stderr")


def key_marks_folder() -> str:
    return os.path.join(home(), "saved-keys")


def import_folder() -> str:
    """Holds an import while it is under way."""
    return os.path.join(home(), "import-under-way")


def skills_folder() -> str:
    return os.path.join(home(), "skills")


def files_folder() -> str:
    return os.path.join(home(), "files")


def workspace_folder(name: str) -> str:
    return os.path.join(files_folder(), name)


def _chosen_home() -> str | None:
    chosen = os.environ.get("CATCRON_HOME")
    return os.path.abspath(os.path.expanduser(chosen)) if chosen else None


def _user_folder(variable: str, default: str) -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support")
    chosen = os.environ.get(variable, "")  # The XDG specification has a relative one ignored.
    return chosen if os.path.isabs(chosen) else os.path.expanduser(default)
