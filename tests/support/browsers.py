"""Real browsers with the extension loaded, behind the few operations that tests need."""

import base64
import contextlib
import functools
import hashlib
import json
import os
import shutil
import socket
import subprocess
import uuid

import pytest
from marionette_driver.addons import Addons
from marionette_driver.errors import NoSuchWindowException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

from tests.support.devtools import DevTools
from tests.support.host import ROOT, until

# Every name under .test is this machine, and no other name resolves.
RESOLVER_RULES = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
TEST_HOSTS = ["site.test", "www.site.test", "other.test"]


def find_browser(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    reason = f"{names[0]} is not installed"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


class Browser:
    def in_extension(self, expression):
        """The awaited value of an expression in a page with the extension's rights."""
        return self._console.evaluate(expression)

    def registered(self):
        """The code of each user script that the browser has."""
        return self.in_extension(
            "chrome.userScripts.getScripts().then((all) => all.map((one) => one.js.at(-1).code))"
        )

    def await_script(self, script):
        until(lambda: any(script["revision"] in code for code in self.registered()))


class _ChromiumProfile(Browser):
    def __init__(self, home, register_host=True, allow_scripts=True):
        self.executable = find_browser("chromium", "chromium-browser")
        self.profile = home.path / "chromium"
        self.extension_id = _extension_id()
        self.flags = [
            f"--load-extension={ROOT / 'extension-shim'}",
            f"--host-resolver-rules={RESOLVER_RULES}",
            "--disable-gpu",
            # The tab strip's animations are a quarter of what a tab costs.
            *("--force-prefers-reduced-motion", "--animation-duration-scale=0"),
        ]
        if register_host:
            home.catcron("install", "--no-service", "--user-data-dir", self.profile)
        settings = {"settings": {self.extension_id: {"user_scripts_enabled": allow_scripts}}}
        (self.profile / "Default").mkdir(parents=True, exist_ok=True)
        (self.profile / "Default/Preferences").write_text(json.dumps({"extensions": settings}))

    def extension_url(self, path):
        return f"chrome-extension://{self.extension_id}/{path}"


class Chromium(_ChromiumProfile):
    """Under Playwright, for clicking through the extension's pages."""

    def __init__(self, home, register_host=True, allow_scripts=True, language="en", flags=()):
        super().__init__(home, register_host, allow_scripts)
        self._playwright = sync_playwright().start()
        self.context = self._playwright.chromium.launch_persistent_context(
            self.profile,
            executable_path=self.executable,
            headless=True,
            env={**home.env, "LANGUAGE": language},
            ignore_default_args=["--disable-extensions"],
            args=[*self.flags, f"--lang={language}", *flags],
        )
        if not self.context.service_workers:
            self.context.wait_for_event("serviceworker")

    def in_extension(self, expression):
        return self.context.service_workers[0].evaluate(expression)

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def kill_background(self):
        _stop_workers(self.context.new_cdp_session(self.context.pages[0]).send)

    def close(self):
        try:
            self.context.close()
        finally:
            self._playwright.stop()


class PlainChromium(_ChromiumProfile):
    """Left to itself, as a user's is."""

    def __init__(self, home, register_host=True):
        super().__init__(home, register_host)
        flags = [
            *self.flags,
            f"--user-data-dir={self.profile}",
            *("--headless", "--no-first-run", "--password-store=basic"),
            *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        self.devtools = DevTools([self.executable, *flags, "about:blank"], home.env)
        until(lambda: self.extension_id in str(self.devtools.send("Target.getTargets")))
        self._console = self.open(self.extension_url("manifest.json"))
        # A new worker is listed before it has run. It sets this alarm once it has its listeners.
        until(lambda: self.in_extension("chrome.alarms.get('revive')"))

    def open(self, url):
        tab = ChromiumTab(
            self.devtools, self.devtools.send("Target.createTarget", url="about:blank")
        )
        tab.goto(url)
        return tab

    def find_tab(self, part):
        """One that the extension has opened, by a part of its address."""
        targets = self.devtools.send("Target.getTargets")["targetInfos"]
        found = [each for each in targets if each["type"] == "page" and part in each["url"]]
        return found and ChromiumTab(self.devtools, found[0])

    def kill_background(self):
        _stop_workers(self._console.send)

    def clear_cookies(self):
        self.devtools.send("Storage.clearCookies")

    def close(self):
        self.devtools.close()


class ChromiumTab:
    def __init__(self, devtools, target):
        self._devtools, self._target = devtools, {"targetId": target["targetId"]}
        attached = devtools.send("Target.attachToTarget", **self._target, flatten=True)
        self.send = functools.partial(devtools.send, session=attached["sessionId"])

    def evaluate(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer["result"]
        return answer["result"].get("value")

    def goto(self, url):
        self.send("Page.navigate", url=url)
        until(lambda: self.evaluate("document.readyState") == "complete")

    def back(self):
        # Not `history.back()`: the page may be gone before its evaluation is answered.
        history = self.send("Page.getNavigationHistory")
        earlier = history["entries"][history["currentIndex"] - 1]
        self.send("Page.navigateToHistoryEntry", entryId=earlier["id"])

    def click_at(self, x, y):
        self.send("Page.bringToFront")
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def move_to(self, x, y):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def press(self, key):
        code = {"Enter": 13, "Tab": 9, "ArrowDown": 40}.get(key) or ord(key.upper())
        text = "\r" if key == "Enter" else key * (len(key) == 1)
        for kind in ("keyDown", "keyUp"):
            event = {"type": kind, "key": key, "windowsVirtualKeyCode": code * key.isalnum()}
            self.send("Input.dispatchKeyEvent", **event, text=text * (kind == "keyDown"))

    def set_frozen(self, frozen):
        self.send("Page.setWebLifecycleState", state="frozen" if frozen else "active")

    def close(self):
        self._devtools.send("Target.closeTarget", **self._target)


class Firefox(Browser):
    def __init__(self, home):
        executable = find_browser("firefox-esr", "firefox")
        profile = home.path / ".mozilla/firefox/test"
        profile.mkdir(parents=True)
        home.catcron("install", "--no-service")
        folder = home.catcron("extension", "path", "--browser", "firefox").stdout.strip()
        overlay = json.loads((ROOT / "manifests/firefox-overlay.json").read_text())
        self._uuid = str(uuid.uuid4())
        port = _free_port()
        preferences = {
            "marionette.port": port,
            "extensions.webextOptionalPermissionPrompts": False,
            "extensions.webextensions.uuids": json.dumps(
                {overlay["browser_specific_settings"]["gecko"]["id"]: self._uuid}
            ),
            # Every name is this machine.
            "network.dns.forceResolve": "127.0.0.1",
            "network.dns.localDomains": ",".join(TEST_HOSTS),
            "network.proxy.type": 0,
            "dom.ipc.processPrelaunch.enabled": False,
            # A new process is half of what a tab costs.
            "dom.ipc.keepProcessesAlive.web": 1,
            "dom.ipc.keepProcessesAlive.webIsolated.perOrigin": 1,
            "dom.ipc.processCount": 1,
            "dom.ipc.processCount.webIsolated": 1,
            "dom.ipc.processReuse.unusedGraceMs": 60_000,
            "alerts.useSystemBackend": False,
            # Marionette would make this 0, and the tab switcher would then spin on a timer.
            "browser.tabs.remote.unloadDelayMs": 1000,
            # What a new profile would otherwise spend seconds of CPU on.
            "browser.newtabpage.enabled": False,
            "browser.newtab.preload": False,
            "browser.pagethumbnails.capturing_disabled": True,
            "browser.preonboarding.enabled": False,
            "browser.startup.page": 0,
            "browser.translations.enable": False,
            "places.history.enabled": False,
            "ui.prefersReducedMotion": 1,
        }
        (profile / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items())
        )
        flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
        self._process = subprocess.Popen(
            [executable, *flags, "--profile", profile],
            env=home.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.driver = Marionette("127.0.0.1", port=port)
        self.driver.start_session(timeout=90)
        self._console = self.open("about:blank")
        Addons(self.driver).install(folder, temp=True)
        self._console.goto(self.extension_url("ui/dashboard.html#/setup"))
        until(lambda: self.driver.find_elements("id", "allow-user-scripts"))[0].click()
        until(lambda: self.in_extension("Boolean(chrome.userScripts)"))
        self._console.goto(self.extension_url("icons/48.png"))

    def extension_url(self, path):
        return f"moz-extension://{self._uuid}/{path}"

    def open(self, url):
        self.driver.switch_to_window(self.driver.window_handles[0], focus=False)
        tab = FirefoxTab(self.driver, self.driver.open("tab", focus=True)["handle"])
        tab.goto(url)
        return tab

    def find_tab(self, part):
        for handle in reversed(self.driver.window_handles):
            with contextlib.suppress(NoSuchWindowException):
                self.driver.switch_to_window(handle, focus=False)
                if part in self.driver.get_url():
                    return FirefoxTab(self.driver, handle)
        return None

    def kill_background(self):
        with self.driver.using_context("chrome"):
            self.driver.execute_script(
                "return WebExtensionPolicy.getByHostname(arguments[0]).extension"
                ".terminateBackground("
                "{ignoreDevToolsAttached: true, disableResetIdleForTest: true})",
                [self._uuid],
            )

    def clear_cookies(self):
        with self.driver.using_context("chrome"):
            self.driver.execute_script("Services.cookies.removeAll()")

    def close(self):
        with contextlib.suppress(Exception):
            self.driver.delete_session()
        self._process.kill()
        self._process.wait()


class FirefoxTab:
    def __init__(self, driver, handle):
        self._driver, self._handle = driver, handle

    def evaluate(self, expression):
        return self._select().execute_script(f"return {expression}", sandbox=None)

    def goto(self, url):
        self._select().navigate(url)

    def back(self):
        self._select().go_back()

    def click_at(self, x, y):
        mouse = self._select().actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(int(x), int(y)).pointer_down().pointer_up().perform()

    def move_to(self, x, y):
        mouse = self._select().actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(int(x), int(y)).perform()

    def press(self, key):
        key = {"Enter": Keys.RETURN, "Tab": Keys.TAB, "ArrowDown": Keys.ARROW_DOWN}.get(key, key)
        self._select().actions.sequence("key", "keys").key_down(key).key_up(key).perform()

    def close(self):
        self._select().close()

    def _select(self):
        self._driver.switch_to_window(self._handle)
        return self._driver


def _stop_workers(send):
    send("ServiceWorker.enable")
    send("ServiceWorker.stopAllWorkers")


def _extension_id():
    key = json.loads((ROOT / "extension-shim/manifest.json").read_text())["key"]
    digest = hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
