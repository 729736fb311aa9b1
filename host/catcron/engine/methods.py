"""Every method of the protocol, its handler, and who may call it."""

from catcron.engine.dispatch import Access, Method
from catcron.scripts.grants import (
    CONVERSATION,
    COOKIE,
    CRONTAB,
    DOM,
    MODEL,
    NOTIFY,
    OPFS,
    READS_VALUES,
    REQUEST,
    TASK,
)

USER = Access("user")
ANY_SCRIPT = Access("script")


def script(*grants: str) -> Access:
    """A script that has one of these."""
    return Access("script", grants)


# `hello` and `engine.stop` are in `engine.server`: they work even when the database will not open.
METHODS: dict[str, Method] = {
    "task.create": Method("tasks.handlers.create", USER, script(TASK), shares_commit=True),
    "task.list": Method("tasks.handlers.list_all", USER, script(TASK)),
    "task.get": Method("tasks.handlers.get", USER, script(TASK)),
    "task.update": Method("tasks.handlers.update", USER, script(TASK), shares_commit=True),
    "task.remove": Method("tasks.handlers.remove", USER, script(TASK)),
    "task.runNow": Method("tasks.handlers.run_now", USER, script(TASK)),
    "task.run": Method("tasks.handlers.run", USER, script(TASK)),
    "task.listRuns": Method("tasks.handlers.list_runs", USER, script(TASK)),
    "task.addListener": Method("tasks.handlers.add_listener", USER, script(TASK, CRONTAB)),
    "task.addResultListener": Method("tasks.handlers.add_result_listener", USER, script(TASK)),
    "task.serveTools": Method("tasks.handlers.serve_tools", USER, script(TASK)),
    "task.exposure": Method("tasks.handlers.exposure_of", USER),
    "task.removeListener": Method("tasks.handlers.remove_listener", USER, script(TASK)),
    "task.cancel": Method("tasks.handlers.cancel", USER),
    "task.resolve": Method("tasks.handlers.resolve", USER),
    "task.table": Method("tasks.view_handlers.table", USER),
    "task.dismiss": Method("tasks.view_handlers.dismiss", USER),
    "task.summary": Method("tasks.view_handlers.summary", USER),
    "run.get": Method("tasks.view_handlers.run", USER),
    "run.ask": Method("chat.question_handlers.ask", USER),
    "conversation.create": Method("chat.handlers.create", script(CONVERSATION)),
    "conversation.get": Method("chat.handlers.get", script(CONVERSATION)),
    "conversation.chat": Method("chat.handlers.chat", script(CONVERSATION)),
    "conversation.stop": Method("chat.handlers.stop", USER, script(CONVERSATION)),
    "conversation.messages": Method("chat.handlers.messages", USER, script(CONVERSATION)),
    "conversation.clear": Method("chat.handlers.clear", script(CONVERSATION)),
    "conversation.list": Method("chat.handlers.list_all", USER),
    "conversation.remove": Method("chat.handlers.remove", USER),
    "model.offered": Method("chat.handlers.offered_models", USER, script(MODEL)),
    "watch.preview": Method("stages.watch_handlers.preview", USER),
    "watch.suggest": Method("stages.watch_handlers.suggest", USER),
    "watch.change": Method("stages.watch_handlers.change", USER),
    "usage.list": Method("models.usage_handlers.by_day", USER),
    "usage.estimate": Method("models.usage_handlers.estimate", USER),
    "changes.watch": Method("tasks.view_handlers.watch_changes", USER),
    "engine.status": Method("status_handlers.status", USER),
    "cron.next": Method("tasks.cron_handlers.upcoming", USER),
    "cron.describe": Method("tasks.cron_handlers.in_words", USER),
    "script.review": Method("scripts.handlers.review_script", USER),
    "script.install": Method("scripts.handlers.install", USER),
    "script.list": Method("scripts.handlers.list_all", USER),
    "script.setEnabled": Method("scripts.handlers.set_enabled", USER),
    "script.remove": Method("scripts.handlers.remove", USER),
    "script.call": Method("dispatch.script_call", USER),
    "script.report": Method(
        "scripts.handlers.report", ANY_SCRIPT, shares_commit=True, needs_passwords=True
    ),
    "script.warn": Method(
        "scripts.handlers.warn", ANY_SCRIPT, shares_commit=True, needs_passwords=True
    ),
    "script.isOurs": Method("scripts.handlers.is_ours", USER),
    "script.source": Method("scripts.page_handlers.source", USER),
    "script.earlierSource": Method("scripts.handlers.earlier_source", USER),
    "script.values": Method("scripts.page_handlers.list_values", USER),
    "script.deleteValue": Method("scripts.page_handlers.delete_value", USER),
    "script.dismissErrors": Method("scripts.page_handlers.dismiss_errors", USER),
    "script.log": Method("scripts.log_handlers.read", USER),
    "script.writeLog": Method(
        "scripts.log_handlers.write", ANY_SCRIPT, shares_commit=True, needs_passwords=True
    ),
    "script.allow": Method("scripts.handlers.allow", USER),
    "script.disallow": Method("scripts.handlers.disallow", USER),
    "script.config": Method("scripts.value_handlers.config", USER),
    "script.configure": Method("scripts.value_handlers.configure", USER),
    "script.stuck": Method("browser.handlers.switch_off_stuck", USER),
    "browser.attach": Method("browser.handlers.attach", USER),
    "browser.state": Method("browser.handlers.note_state", USER),
    "context.open": Method("browser.handlers.open_context", USER),
    "context.close": Method("browser.handlers.close_context", USER),
    "tab.closed": Method("browser.handlers.tab_closed", USER),
    "dom.navigate": Method("browser.dom_handlers.navigate", USER, script(DOM)),
    "dom.readPage": Method("browser.dom_handlers.read_page", USER, script(DOM)),
    "dom.waitFor": Method("browser.dom_handlers.wait_for", USER, script(DOM)),
    "dom.listTabs": Method("browser.dom_handlers.list_tabs", USER, script(DOM)),
    "dom.click": Method("browser.action_handlers.click", USER, script(DOM)),
    "dom.fill": Method("browser.action_handlers.fill", USER, script(DOM)),
    "dom.scroll": Method("browser.action_handlers.scroll", USER, script(DOM)),
    "dom.executeScript": Method("browser.action_handlers.execute_script", USER, script(DOM)),
    "dom.screenshot": Method("browser.action_handlers.screenshot", USER, script(DOM)),
    "opfs.write": Method("files.handlers.write", USER, script(OPFS)),
    "opfs.read": Method("files.handlers.read", USER, script(OPFS)),
    "opfs.list": Method("files.handlers.list_folder", USER, script(OPFS)),
    "opfs.delete": Method("files.handlers.delete", USER, script(OPFS)),
    "gm.values": Method("scripts.value_handlers.read", script(*READS_VALUES), needs_passwords=True),
    "gm.setValue": Method(
        "scripts.value_handlers.set_one", script("GM_setValue"), shares_commit=True
    ),
    "gm.setValues": Method(
        "scripts.value_handlers.set_many", script("GM_setValues"), shares_commit=True
    ),
    "gm.deleteValue": Method(
        "scripts.value_handlers.delete_one",
        script("GM_deleteValue", "GM_setValue"),
        shares_commit=True,
    ),
    "gm.deleteValues": Method(
        "scripts.value_handlers.delete_many", script("GM_deleteValues"), shares_commit=True
    ),
    "gm.notify": Method(
        "gm.notice_handlers.notify", script(NOTIFY), shares_commit=True, needs_passwords=True
    ),
    "gm.closeNotification": Method("gm.notice_handlers.close", script(NOTIFY)),
    "gm.approveRequest": Method("gm.request_handlers.approve", script(REQUEST)),
    "gm.cookie": Method("gm.cookie_handlers.cookie", script(COOKIE)),
    "gm.openTab": Method("gm.handlers.open_tab", script("GM_openInTab")),
    "gm.closeTab": Method("gm.handlers.close_tab", script("GM_openInTab")),
    "gm.setClipboard": Method("gm.handlers.set_clipboard", script("GM_setClipboard")),
    "gm.setMenu": Method("gm.menu_handlers.register", script("GM_registerMenuCommand")),
    "menu.list": Method("gm.menu_handlers.list_all", USER),
    "menu.click": Method("gm.menu_handlers.click", USER),
    "notice.ended": Method("gm.notice_handlers.end", USER),
    "settings.get": Method("settings_handlers.get", USER),
    "settings.set": Method("settings_handlers.change", USER),
    "model.list": Method("models.handlers.list_all", USER),
    "model.add": Method("models.handlers.add", USER),
    "model.remove": Method("models.handlers.remove", USER),
    "model.setDefault": Method("models.handlers.set_default", USER),
    "model.review": Method("models.handlers.review", USER),
    "model.apis": Method("models.handlers.apis", USER),
    "model.presets": Method("models.handlers.presets", USER),
    "model.available": Method("models.handlers.available", USER),
    "model.test": Method("models.handlers.test", USER),
    "search.get": Method("models.key_handlers.get_search", USER),
    "search.set": Method("models.key_handlers.set_search", USER),
    "key.set": Method("models.key_handlers.set_key", USER),
    "key.remove": Method("models.key_handlers.remove_key", USER),
    "key.status": Method("models.key_handlers.key_status", USER),
    "skill.list": Method("skills.handlers.list_all", USER),
    "skill.review": Method("skills.handlers.review_skill", USER),
    "skill.add": Method("skills.handlers.add", USER),
    "skill.remove": Method("skills.handlers.remove", USER),
    "skill.ready": Method("skills.handlers.note_start", USER, ANY_SCRIPT),
    "mcp.list": Method("models.mcp_handlers.list_all", USER),
    "mcp.test": Method("models.mcp_handlers.test", USER),
    "mcp.remove": Method("models.mcp_handlers.remove", USER),
    "channel.list": Method("channels.handlers.list_all", USER),
    "channel.add": Method("channels.handlers.add", USER),
    "channel.test": Method("channels.handlers.test", USER),
    "channel.remove": Method("channels.handlers.remove", USER),
    "data.export": Method("archive.handlers.export", USER),
    "data.import": Method("archive.handlers.restore", USER),
}
