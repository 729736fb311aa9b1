"""The state of the engine, for `doctor` and the setup page."""

from catcron.engine.browser.browsers import Browsers
from catcron.engine.ticker import Ticker
from catcron.protocol.reasons import text_and_reason
from catcron.protocol.status import EngineStatus
from catcron.scripts.registry import Registry
from catcron.store.reports import Reports
from catcron.store.settings import SettingsFile
from catcron.store.tasks import TaskTable
from catcron.system import paths
from catcron.tasks.scheduler import Scheduler


def status(
    tasks: TaskTable,
    reports: Reports,
    registry: Registry,
    scheduler: Scheduler,
    browsers: Browsers,
    settings: SettingsFile,
    ticker: Ticker,
) -> EngineStatus:
    scheduler_error, scheduler_reason = text_and_reason(ticker.failure)
    return EngineStatus(
        home=paths.home(),
        tasks=tasks.count(),
        scripts=sum(not script.stands_for_skill for script in registry.all()),
        running=scheduler.running,
        has_plans=reports.has_plans_without_browser(),
        browsers=[browser.family for browser in browsers.all()],
        user_scripts_off=[browser.family for browser in browsers.without_user_scripts()],
        mismatched=list(browsers.mismatched.values()),
        settings_error=settings.mistake(),
        scheduler_error=scheduler_error,
        scheduler_reason=scheduler_reason,
    )
