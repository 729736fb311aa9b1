"""A run knows its steps' secrets from its start, since a page may show one that it never types."""

from catcron.engine.workers.pool import Workers
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, ReadSecrets
from catcron.protocol.steps import FillStep, every_step, keyring_entry
from catcron.store.settings import SettingsFile
from catcron.tasks.scope import Scope


async def learn_secrets(scope: Scope, settings: SettingsFile, workers: Workers) -> None:
    """For each stage that reads pages: a run that has had to wait begins with a new scope."""
    steps = every_step(scope.task.steps or [])
    names = {step.secret for _, step in steps if isinstance(step, FillStep)}
    known = settings.current().secrets.items()
    entries = [keyring_entry(name, each.host) for name, each in known if name in names]
    if entries and not scope.secrets:
        found = await workers.run(ReadSecrets(entries), KEYRING_SECONDS)
        scope.secrets += filter(None, found.values())
