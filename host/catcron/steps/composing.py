"""Making a job of a recording: its steps, its secrets, and a sign-in that runs only if asked."""

import re
from dataclasses import dataclass, field
from itertools import count, takewhile
from urllib.parse import parse_qsl, urljoin, urlsplit

from catcron.protocol.errors import clip
from catcron.protocol.jobs.steps import ComposeJob
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.recording import Control, Draft, RowChoice
from catcron.protocol.steps import (
    ClickStep,
    DoubleClickStep,
    DownloadStep,
    ExpectStep,
    FillStep,
    HoverStep,
    IfStep,
    OpenStep,
    PressStep,
    ReadStep,
    SecretEntry,
    Step,
)
from catcron.protocol.targets import Target
from catcron.protocol.templates import BUILT_IN, literal
from catcron.protocol.watch import Pick, Watch
from catcron.rpc.client import Client
from catcron.steps import checks
from catcron.steps.gestures import Move, as_moves
from catcron.web import walls
from catcron.web.hosts import host_of

# A hover is a guess at what opened a menu, so a run does not wait long for it.
HOVER_SECONDS = 5
NAME_CHARACTERS = 40
WHOLE_PAGE = Target(selector="body")


def compose(job: ComposeJob, engine: Client) -> Draft:
    moves = as_moves(job.gestures)
    if len(moves) < 2:
        raise Why.nothingRecorded.error()
    omitted = [reason for move in moves if (reason := _why_omitted(move))]
    moves = [move for move in moves if not _why_omitted(move)]
    writer = _Writer(moves)
    steps = writer.steps()
    used = [it.control.target.clues for it in moves if it.control]
    hosts = [*map(host_of, job.visited), *(it.frame for it in used if it and it.frame)]
    opened = [host_of(it.gesture.url) for it in moves if it.kind == "open"]
    return Draft(
        clip(job.after.title, NAME_CHARACTERS) if job.after and job.after.title else opened[0],
        steps,
        [host for host in dict.fromkeys(hosts) if host not in opened],
        writer.secrets,
        writer.choices,
        omitted,
        _watch(moves),
        checks.proposed(job.before, job.after) if job.before and job.after else None,
    )


def _why_omitted(move: Move) -> Reason | None:
    if move.keeps_former_text():
        return Why.editNotRecorded(_control(move).target.title())
    pick = move.gesture.pick
    is_by_position = pick and pick.meaning != "first" and pick.target and pick.target.selector
    is_by_words = pick and move.kind == "expect" and checks.lasting_words(pick.text)
    return Why.cannotBeNamed() if is_by_position and not is_by_words else None


def _watch(moves: list[Move]) -> Watch | None:
    marked = next((it.gesture for it in reversed(moves) if it.kind == "watch"), None)
    if marked is None or marked.pick is None:
        return None
    way = marked.pick.ways[0]
    return Watch(
        target=marked.pick.target,
        ignore=[*marked.ignore] or None,
        read_as=None if way == "text" else way,
    )


@dataclass
class _Writer:
    moves: list[Move]
    secrets: list[SecretEntry] = field(default_factory=list)
    choices: list[RowChoice] = field(default_factory=list)
    names: list[str] = field(default_factory=lambda: [*BUILT_IN])

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        done = 0
        for at, move in enumerate(self.moves):
            if at >= done and move.kind == "fill" and move.is_of("password"):
                start, end = self._sign_in_around(at, done)
                steps += self._plain(done, start)
                self._add_sign_in(steps, start, end)
                done = end
        return steps + self._plain(done, len(self.moves))

    def _sign_in_around(self, password: int, earliest: int) -> tuple[int, int]:
        moves, url = self.moves, self.moves[password].gesture.url

        def leads_to_it(move: Move) -> bool:
            is_on_form = move.gesture.url == url and move.kind in ("fill", "press")
            is_on_the_way = walls.is_sign_in_address(move.gesture.url) or move.is_of("signIn")
            return move.control is not None and (is_on_form or is_on_the_way)

        start = password - len([*takewhile(leads_to_it, reversed(moves[earliest:password]))])
        end = password + len([*takewhile(lambda it: it.kind == "fill", moves[password:])])
        on_form = [*takewhile(lambda it: it.gesture.url == url, moves[end : end + 4])]
        # A click before the one that sends the form may only show the password.
        sending = (
            at for at, it in enumerate(on_form) if it.is_of("signIn") or it.gesture.value == "Enter"
        )
        is_sent = end < len(moves) and moves[end].kind in ("click", "press")
        return start, end + next(sending, is_sent - 1) + 1

    def _add_sign_in(self, steps: list[Step], start: int, end: int) -> None:
        moves, opening = self.moves, steps[-1]
        steps.append(IfStep(_control(moves[start]).target, self._plain(start, end)))
        if not isinstance(opening, OpenStep) or end == len(moves) or moves[end].kind == "open":
            return
        landing, asked = self._address(moves[end]), urlsplit(opening.url)
        sent_from = (urljoin(opening.url, value) for _, value in parse_qsl(asked.query))
        if landing in sent_from:  # That page will itself send a guest to sign in.
            opening.url = landing
        elif urlsplit(landing)[:3] != asked[:3]:
            # A browser that is signed in already may not be sent on to there.
            steps.append(OpenStep(landing))

    def _address(self, move: Move) -> str:
        """With no query, if a form has put a secret into it."""
        parts = urlsplit(move.gesture.url)
        fields = {it.control.field for it in self.moves if it.control and it.gesture.is_secret}
        is_leak = any(key in fields for key, _ in parse_qsl(parts.query))
        return literal(parts._replace(query="").geturl() if is_leak else move.gesture.url)

    def _plain(self, start: int, end: int) -> list[Step]:
        return [step for at in range(start, end) if (step := self._step(at))]

    def _step(self, at: int) -> Step | None:
        move = self.moves[at]
        if move.kind == "open":
            return OpenStep(self._address(move))
        if pick := move.gesture.pick:
            return self._of_mark(move.kind, pick)
        if move.kind == "press":
            is_aimed = move.control and not move.is_of("blank")
            is_elsewhere = self.moves[at - 1].gesture.element != move.gesture.element
            target = self._target(at) if is_aimed and is_elsewhere else None
            return PressStep(str(move.gesture.value), target, move.confirm)
        target = self._target(at)
        if move.kind == "fill":
            secret = self._secret(at) if move.gesture.is_secret else None
            value = literal(typed) if isinstance(typed := move.gesture.value, str) else typed
            return FillStep(target, None if secret else value, secret, move.confirm)
        if move.kind == "hover":
            return HoverStep(target, optional=True, timeout_seconds=HOVER_SECONDS)
        if move.kind == "download":
            return DownloadStep(target, move.confirm)
        return (ClickStep if move.kind == "click" else DoubleClickStep)(target, move.confirm)

    def _of_mark(self, kind: str, pick: Pick) -> Step | None:
        target = pick.target or WHOLE_PAGE
        if kind == "expect":
            text = checks.lasting_words(pick.text)
            return ExpectStep(text=text) if text else ExpectStep(target=target)
        if kind == "watch":
            return None
        title = target.clues.title.rpartition("›")[2] if target.clues else ""
        name = _as_name("" if title.strip() in pick.text else title) or "value"
        self.names.append(name := _unused(name, self.names))
        return ReadStep(target, name, None if pick.ways[0] == "text" else pick.ways[0])

    def _target(self, at: int) -> Target:
        """Who goes to the top one of a dated list for a file wants the newest, not that one."""
        control = _control(self.moves[at])
        if control.first is None:
            return control.target
        self.choices.append(RowChoice(control.target, control.first))
        onward = (it for it in self.moves[at:] if not (it.kind == "click" and it.is_of("link")))
        leads_to_file = (last := next(onward, None)) and last.kind == "download"
        return control.first if leads_to_file and control.is_dated else control.target

    def _secret(self, at: int) -> str:
        """Named for the account too, so that a second one on a site does not replace the first."""
        move = self.moves[at]
        noted = _control(move).target.clues
        host = (noted and noted.frame) or host_of(move.gesture.url)
        typed = (
            it.gesture.value
            for it in reversed(self.moves[max(at - 3, 0) : at])
            if it.kind == "fill"
        )
        account = next((it for it in typed if isinstance(it, str)), "")
        whose = account if move.is_of("password") else noted.title if noted else ""
        name = _as_name(f"{whose[:NAME_CHARACTERS]} {host[:NAME_CHARACTERS]}")
        self.secrets.append(SecretEntry(name, host))
        return name


def _control(move: Move) -> Control:
    assert move.control
    return move.control


def _as_name(words: str) -> str:
    return "-".join(re.findall(r"\w[\w.]*", words.lower()))[:90]


def _unused(name: str, taken: list[str]) -> str:
    numbered = (f"{name}{number}" for number in count(2))
    return next(it for it in numbered if it not in taken) if name in taken else name
