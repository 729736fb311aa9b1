"""Whether the model, the skills and the channels that a task names exist."""

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.tasks import Options, Skills, Task
from catcron.store.settings import SettingsFile
from catcron.store.skills import skill_names
from catcron.tasks.options.watch import check_watch


def check_names(settings: SettingsFile, options: Options, before: Task | None) -> None:
    # Only a new one, so that a task with an older mistake can still be edited and paused.
    if options.watch and options.watch != (before and before.watch):
        check_watch(options.watch)
    if options.model_id and options.model_id != (before and before.model_id):
        check_model(settings, options.model_id, "modelId")
    if options.skills != (before and before.skills):
        check_skills(options.skills)
    for name in set(options.deliver or []).difference((before and before.deliver) or []):
        if name not in settings.current().channels:
            raise CatcronError(
                "invalidParams", f"deliver: “{clip(name)}” is not in `catcron channel list`"
            )


def check_model(settings: SettingsFile, model_id: str, field: str) -> None:
    if not settings.current().knows_model(model_id):
        raise CatcronError(
            "invalidParams",
            f"{field}: “{clip(model_id)}” is neither a configured model (`catcron model list`) "
            "nor a name that starts with claude-",
        )


def check_skills(skills: Skills | None) -> None:
    for name in set(skills).difference(skill_names()) if isinstance(skills, list) else ():
        raise CatcronError(
            "invalidParams", f"skills: “{clip(name)}” is not in `catcron skill list`"
        )
