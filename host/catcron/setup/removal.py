"""Deleting what catcron made, by name: CATCRON_HOME may hold other things too."""

import contextlib
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from catcron.protocol.browser.tabs import Family
from catcron.setup import extension, registration
from catcron.store.folder_names import ANY_FOLDER
from catcron.store.key_marks import mark_files
from catcron.system import paths
from catcron.system.files import is_link, real_path

# install.sh puts this link to its command inside its environment, which also marks that as ours.
LINK_RECORD = "catcron-command"


def delete(targets: Iterable[Path]) -> list[Path]:
    """The ones that were there. A link is deleted, never followed."""
    deleted = []
    for target in targets:
        if is_link(target) or target.is_file() or target.is_socket():
            target.unlink()
        elif target.is_dir():
            shutil.rmtree(real_path(target))
        else:
            continue
        deleted.append(target)
    return deleted


def browser_files() -> list[Path]:
    remembered = [registration.profiles_file(), registration.extension_ids_file()]
    return [*remembered, *map(extension.folder, get_args(Family))]


def socket_file() -> Path:
    """An engine leaves it behind if it is killed, or on Windows if a client is reading it."""
    return Path(paths.home(), paths.SOCKET_NAME)


def data_files() -> list[Path]:
    home = Path(paths.home())
    workspaces = Path(paths.files_folder()).glob("*")
    skills = Path(paths.skills_folder()).glob("*/SKILL.md")
    return [
        *(Path(paths.database_file() + end) for end in ("", "-wal", "-shm", "-journal")),
        *mark_files(),
        *(each for each in workspaces if re.fullmatch(rf"({ANY_FOLDER})(\.tally)?", each.name)),
        *(file.parent for file in skills),
        *home.glob(f"{Path(paths.log_file()).name}.[0-9]"),
        *map(Path, (paths.log_file(), paths.crash_file(), paths.settings_file())),
        Path(paths.import_folder()),
        socket_file(),
        Path(paths.lock_file()),
    ]


def own_environment() -> list[Path]:
    """install.sh's link and environment, if that is where this process runs from."""
    environment = Path(sys.prefix)
    record = environment / LINK_RECORD
    if not record.is_symlink():
        return []
    command = record.readlink()
    is_still_ours = command.resolve() == (environment / "bin" / "catcron").resolve()
    return [command, environment] if is_still_ours else [environment]


def prune_empty_folders() -> None:
    for folder in (
        Path(paths.files_folder()),
        Path(paths.skills_folder()),
        Path(paths.key_marks_folder()),
        Path(paths.settings_file()).parent,
        Path(paths.home()),
        Path(paths.data_root(), "catcron"),
    ):
        with contextlib.suppress(OSError):
            folder.rmdir()
