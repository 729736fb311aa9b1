"""Turning a recording of Chrome DevTools' Recorder into steps."""

import re
from typing import Any

from catcron.protocol.reasons import Why
from catcron.protocol.templates import literal

_ARIA = re.compile(r'aria/(?P<name>[^\[].*?)(?:\[role="(?P<role>\w+)"\])?')
# A recording does not say what type a field has. The extension knows a field by the same words.
SECRET_NAMES = [
    "pass(word|wd|code|phrase|wort)|\\b(pass|pwd?|pin|secret|otp|cv[vc]2?|csc)\\b|security.?code",
    "card.?(num|no\\b|holder|code|exp)|(credit|debit).?card|\\bcc.?(num|no\\b|exp)|kartennummer",
    "mot de passe|contraseña|num[ée]ro de (carte|tarjeta)|пароль|номер карты",
    "パスワード|暗証番号|カード番号|セキュリティコード|密[码碼]|卡[号號]|安全[码碼]|비밀번호",
]
_SECRET = re.compile("|".join(SECRET_NAMES), re.IGNORECASE)
_PASSWORD = re.compile("pass|pw|contraseña|пароль|パスワード|密|비밀", re.IGNORECASE)
_NOT_CSS = ("aria/", "text/", "xpath/", "pierce/")
# A replay needs none of these: it scrolls to each target itself.
_PASSED_OVER = ("setViewport", "scroll", "emulateNetworkConditions", "close", "keyUp")
_MODIFIERS = ("Shift", "Control", "Alt", "Meta")

Json = dict[str, Any]


def is_recording(data: object) -> bool:
    steps = data.get("steps") if isinstance(data, dict) else None
    return isinstance(steps, list) and all(isinstance(it, dict) and "type" in it for it in steps)


def as_steps(recording: Json) -> list[Json]:
    steps: list[Json] = []
    held: list[str] = []
    for number, recorded in enumerate(recording["steps"]):
        kind, key, place = recorded["type"], recorded.get("key"), f"steps[{number}]"
        if key in _MODIFIERS:
            held = [each for each in held if each != key] + [key] * (kind == "keyDown")
        elif kind == "keyDown":
            steps.append({"do": "press", "key": "+".join([*held, str(key)])})
        elif kind not in _PASSED_OVER:
            step = _step(recorded, place)
            # It records a change for each pause in typing.
            if steps and step["do"] == steps[-1]["do"] == "fill":
                steps = steps[:-1] if step["target"] == steps[-1]["target"] else steps
            steps.append(step)
    return steps


def _step(recorded: Json, place: str) -> Json:
    kind = recorded["type"]
    if kind == "navigate":
        return {"do": "open", "url": recorded.get("url")}
    is_plain_wait = recorded.get("count", 1) == 1 and recorded.get("operator", ">=") != "<="
    if kind in ("click", "doubleClick", "hover") and recorded.get("button", "primary") == "primary":
        return {"do": kind, "target": _target(recorded, place)}
    if kind == "change":
        target = _target(recorded, place)
        if secret := _secret_name(str(recorded.get("selectors"))):
            return {"do": "fill", "target": target, "secret": secret}
        return {"do": "fill", "target": target, "value": literal(str(recorded.get("value", "")))}
    if kind == "waitForElement" and is_plain_wait:
        gone = {"gone": True} if recorded.get("visible") is False else {}
        return {"do": "expect", "target": _target(recorded, place), **gone}
    raise Why.stepNotTaken.error(kind, at=f"{place}.type")


def _secret_name(selectors: str) -> str | None:
    """After the word that marks it, or a password could be typed into a card's field."""
    found = _SECRET.search(re.sub("_|(?<=[a-z])(?=[A-Z])", " ", selectors))
    if found and _PASSWORD.search(found[0]):
        return "password"
    return re.sub(r"\W+", "-", found[0].lower()) if found else None


def _target(recorded: Json, place: str) -> Json:
    """Its CSS finds the thing at the first run, and from then on its clues do."""
    chains = [[each] if isinstance(each, str) else each for each in recorded.get("selectors", [])]
    singles = [chain[0] for chain in chains if isinstance(chain, list) and len(chain) == 1]
    if css := next((each for each in singles if not str(each).startswith(_NOT_CSS)), None):
        return {"pick": css}
    for chain in chains:
        if found := chain and _ARIA.fullmatch(str(chain[-1])):
            return {key: value for key, value in found.groupdict().items() if value}
    raise Why.noUsableSelector.error(at=f"{place}.selectors")
