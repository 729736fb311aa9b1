"""The engine and what it depends on, asked of the engine itself."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from catcron import __version__
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why, Words
from catcron.protocol.status import MISMATCH, MISMATCH_CURE
from catcron.rpc.client import Client, connected
from catcron.setup import engine_control, service
from catcron.setup.doctor import Finding
from catcron.store.database import check_whole
from catcron.system import paths

_STUCK = "held up all background scripts for 15 seconds"


def check_engine() -> Iterator[Finding]:
    with connected() as engine:
        hello = engine.call("hello")
        yield _check_build(hello)
        try:
            status = engine.call("engine.status")
            check_whole(Path(paths.database_file()))
        except CatcronError as error:
            cure = "Mend the file as it says, then run `catcron doctor` again."
            yield Finding("failure", "database", str(error), cure)
            return
        yield _check_service(hello, status["hasPlans"])
        yield from _check_status(status)
        yield from _check_keys(engine)
        yield from map(_judge_channel, engine.call("channel.list"))
        yield from _check_scripts(engine.call("script.list"))


def _check_build(hello: dict[str, Any]) -> Finding:
    running = f"version {hello['version']}, pid {hello['pid']}"
    if engine_control.is_this_build(hello):
        return Finding("ok", "engine", running)
    message = f"it is from another installation ({running}); this one is {__version__}"
    return Finding("failure", "engine", message, "Run `catcron install`.")


def _check_service(hello: dict[str, Any], has_plans: bool) -> Finding:
    manager, cure = service.manager(), "Run `catcron service install`."
    if not service.is_installed():
        if not has_plans:
            return Finding("ok", "service", "not installed, and no task needs it yet")
        if reason := service.why_unavailable():
            message = f"{reason}, so {service.NO_SERVICE}"
            return Finding("warning", "service", message, service.BY_HAND)
        return Finding("warning", "service", f"not installed, so {service.NO_SERVICE}", cure)
    if not manager.is_current():
        message = f"{manager.file} is not what this installation would write"
        return Finding("failure", "service", message, cure)
    if not manager.starts_at_login():
        return Finding("failure", "service", f"it is disabled, so {service.NO_SERVICE}", cure)
    if not hello["persistent"]:
        return Finding("failure", "service", "it is installed but not running", cure)
    return Finding("ok", "service", "running, and starts at each login")


def _check_status(status: dict[str, Any]) -> Iterator[Finding]:
    if trouble := status.get("schedulerError"):
        cure = f"Make sure that the disk with {status['home']} has room, and read `catcron logs`."
        yield Finding("failure", "database", trouble, cure)
    else:
        counts = f"scripts: {status['scripts']}, tasks: {status['tasks']}"
        yield Finding("ok", "database", f"{paths.database_file()} ({counts})")
    if mistake := status.get("settingsError"):
        cure = "Correct the file. Until then, its last good contents hold."
        yield Finding("failure", "settings", mistake, cure)
    else:
        yield Finding("ok", "settings", paths.settings_file())
    if status["browsers"]:
        yield Finding("ok", "extension", f"attached from {', '.join(status['browsers'])}")
    elif not status.get("mismatched"):
        cure = "Open the browser. `catcron install` prints the steps that load the extension."
        yield Finding("warning", "extension", "no browser is attached", cure)
    for family in status.get("mismatched", []):
        yield Finding("failure", "extension", f"{MISMATCH}, so {family} is refused", MISMATCH_CURE)
    for family in status["userScriptsOff"]:
        message = f"user scripts are not allowed in {family}, so no script runs in its pages"
        cure = "Click catcron's toolbar button, which leads to the switch."
        yield Finding("failure", "extension", message, cure)


def _check_scripts(scripts: list[dict[str, Any]]) -> Iterator[Finding]:
    for script in scripts:
        codes = [error.get("reason", {}).get("code") for error in script["errors"]]
        if script["enabled"] and codes:
            message = f"“{script['name']}” has had errors"
            yield Finding("warning", "scripts", message, "`catcron script list` shows them.")
        elif Why.stuck.name in codes:
            cure = f"Mend its loop, then run `catcron script enable {script['id']}`."
            message = f"“{script['name']}” was switched off, because it {_STUCK}"
            yield Finding("warning", "scripts", message, cure)


def _check_keys(engine: Client) -> Iterator[Finding]:
    """A missing key is a failure only if some task needs it."""
    models = engine.call("model.list")
    in_use = {
        task.get("modelId", models["default"])
        for task in engine.call("task.list")
        if task["mode"] == "internal" and task["enabled"]
    }
    keyring_trouble = None
    for model_id in sorted({models["default"], *in_use}):
        try:
            status = engine.call("key.status", {"modelId": model_id or None})
        except CatcronError as error:
            cure = "See `catcron model list` and `catcron key status`."
            yield Finding("failure", "key", f"{model_id}: {error}", cure)
        else:
            keyring_trouble = keyring_trouble or status.get("reason") or status.get("error")
            yield _judge_key(model_id, status, model_id in in_use)
    if keyring_trouble:
        yield _judge_keyring(msgspec.convert(keyring_trouble, Words))


def _judge_keyring(trouble: Words) -> Finding:
    cure = "Unlock it, or start it again."
    # Where there is none, the engine's error ends with how to give this model a key without one.
    if Why.orElse.matches(trouble):
        cure = f"Start one, such as gnome-keyring, or {trouble.params['cure']}."
    return Finding("warning", "keyring", str(trouble).partition(": ")[0], cure)


def _judge_key(model_id: str, status: dict[str, Any], is_in_use: bool) -> Finding:
    model = f"{model_id} at {status['address']}"
    option = f" --model {shlex.quote(model_id)}" if "modelId" in status else ""
    cure = f"Run `catcron key set{option}`."
    if "error" in status:
        cure = f"See “keyring” below. Once the keyring works, run `catcron key set{option}`."
    if status.get("environmentOnly"):
        cure = (
            "ANTHROPIC_BASE_URL only ever gets ANTHROPIC_API_KEY. Set both where the engine "
            "starts, or unset both and use `catcron model add`; then run `catcron stop`."
        )
    if status["source"] == "keyring":
        return Finding("ok", "key", f"{model}: from the keyring")
    if status["source"] == "environment":
        message = (
            f"{model}: from {status['variable']}, which an engine that a browser starts may lack"
        )
        return Finding("warning", "key", message, cure)
    if not status["needsKey"]:
        return Finding("ok", "key", f"{model}: none is saved, and none is sent")
    if is_in_use:
        return Finding("failure", "key", f"{model}: there is none, and a task needs it", cure)
    return Finding("warning", "key", f"{model}: there is none, but no task needs it yet", cure)


def _judge_channel(channel: dict[str, Any]) -> Finding:
    name = channel["name"]
    if channel.get("needsAddress"):
        cure = f"Run `catcron channel add {shlex.quote(name)}`."
        return Finding("warning", "channels", f"{name}: it has no address yet", cure)
    if error := channel.get("error"):
        message = f"{name}: {error} (messages waiting: {channel['pending']})"
        cure = f"`catcron channel test {shlex.quote(name)}` shows whether it works now."
        return Finding("warning", "channels", message, cure)
    return Finding("ok", "channels", f"{name}: no message is held up")
