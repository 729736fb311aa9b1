"""Another manager's backup as an export, with what is left out of it and why."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from catcron.archive import backup_zip
from catcron.archive.backup_agent import Agent, AgentPart, Config
from catcron.archive.backup_zip import SCRIPT, BackupZip
from catcron.protocol import archive
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import Download
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.scripts import RESOURCE, SKILL_NAMESPACE, Allowed
from catcron.rpc.client import Client
from catcron.scripts import exposure, grants
from catcron.scripts.header import header_text, is_for_catcron, read_header, tidy_source
from catcron.scripts.registry import script_id
from catcron.scripts.rereading import grave_parts
from catcron.web.download import as_kept, as_text, download

CONFIG = "scriptcat-config.json"


@dataclass
class Backup:
    present: archive.Present
    review: archive.BackupReview = field(default_factory=archive.BackupReview)
    export: archive.Archive = field(
        default_factory=lambda: archive.Archive(archive.FULL_FORMAT, [], [])
    )

    def __post_init__(self) -> None:
        self.agent = AgentPart(self.present, self.review, self.export)
        # By ScriptCat's id, ours.
        self._ids: dict[str, str] = {}

    def read(self, path: Path) -> "Backup":
        with backup_zip.opened(path) as files:
            if not (files.names(SCRIPT) or files.names(CONFIG)):
                raise Why.notABackup.error()
            for name in files.names(SCRIPT):
                try:
                    why = self._add_script(files, name)
                except CatcronError as error:
                    why = words_of(error)
                self.review.left_out += [archive.LeftOut(name, why)] if why else []
            for name in files.names(".user.sub.js"):
                self.review.left_out.append(archive.LeftOut(name, Why.isSubscription()))
            self.agent.add(files.json(CONFIG, Config).agent or Agent(), self._ids)
        return self

    def download_the_rest(self, engine: Client) -> None:
        for saved, shown in zip(self.export.scripts, self.review.scripts, strict=True):
            saved.libraries |= download(Download(shown.downloads), engine)

    def _add_script(self, files: BackupZip, name: str) -> Words | None:
        """Why it is left out, if it is."""
        state = files.state(name)
        written = tidy_source(as_text(name, files.read(name + SCRIPT)))
        if not is_for_catcron(source := _with_own_header(written, state.own_header)):
            return Why.notScheduled()
        header = read_header(source)
        known = [*self.present.scripts, *(script_id(it.header) for it in self.review.scripts)]
        if (own_id := script_id(header)) in known or header.namespace == SKILL_NAMESPACE:
            return Why.alreadyHere()
        values, cached = files.values(name, header), files.cached(name)
        libraries = {
            key: as_kept(key, body)
            for key in header.downloads
            if (body := cached.get(key.removeprefix(RESOURCE).partition("#")[0])) is not None
        }
        self._ids[state.uuid] = own_id
        origin = state.origin if (state.origin or "").startswith("http") else None
        saved = archive.SavedScript(source, state.enabled, origin, libraries)
        # The user confirms all that the review shows.
        saved.confirmed, saved.allowed = (
            grave_parts(header),
            Allowed(acts=grants.DOM in header.grants),
        )
        saved.edited = source != written
        self.export.scripts.append(saved)
        self.export.values += [archive.SavedValue(own_id, *each) for each in values.items()]
        lacking = [key for key in header.downloads if key not in libraries]
        self.review.scripts.append(
            archive.BackupScript(
                header, state.enabled, len(values), lacking, exposure.of_script(header)
            )
        )
        return None


def review(job: archive.ReviewBackup, engine: Client) -> archive.BackupReview:
    try:
        return Backup(job.present).read(Path(job.path)).review
    except OSError as error:
        raise CatcronError("notFound", f"path: {error}") from None


def _with_own_header(source: str, own: dict[str, list[str]]) -> str:
    """catcron keeps no changes beside a script, so they are written into it."""
    if not own:
        return source
    *lines, closing = (header := header_text(source)).split("\n")
    keys = "|".join(map(re.escape, own))
    kept = [line for line in lines if not re.match(rf"\s*//+\s*@({keys})(\s|$)", line, re.I)]
    added = [" ".join(f"// @{key} {value}".split()) for key in own for value in own[key]]
    return source.replace(header, "\n".join([*kept, *added, closing]), 1)
