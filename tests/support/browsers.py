"""Real browsers with the extension loaded, behind the few operations that tests need."""

import base64
import contextlib
import hashlib
import json
import os
import shutil
import socket
import subprocess
import uuid

import pytest
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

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
    def registered(self):
        """The code of each user script that the browser has."""
        return self.in_extension(
            "chrome.userScripts.getScripts().then((all) => all.map((one) => one.js.at(-1).code))"
        )

    def await_script(self, script):
        until(lambda: any(script["revision"] in code for code in self.registered()))


class Chromium(Browser):
    def __init__(self, home, register_host=True, allow_scripts=True, language="en", flags=()):
        executable = find_browser("chromium", "chromium-browser")
        profile = home.path / "chromium"
        self.extension_id = _extension_id()
        if register_host:
            home.catcron("install", "--user-data-dir", profile)
        settings = {self.extension_id: {"user_scripts_enabled": allow_scripts}}
        (profile / "Default").mkdir(parents=True, exist_ok=True)
        (profile / "Default/Preferences").write_text(json.dumps({"extensions": {"settings": settings}}))
        self._playwright = sync_playwright().start()
        self.context = self._playwright.chromium.launch_persistent_context(
            profile,
            executable_path=executable,
            headless=True,
            env={**home.env, "LANGUAGE": language},
            ignore_default_args=["--disable-extensions", "--disable-back-forward-cache"],
            args=[
                f"--load-extension={ROOT / 'extension-shim'}",
                f"--host-resolver-rules={RESOLVER_RULES}",
                f"--lang={language}",
                *flags,
            ],
        )
        self._console = None
        if not self.context.service_workers:
            self.context.wait_for_event("serviceworker")

    def extension_url(self, path):
        return f"chrome-extension://{self.extension_id}/{path}"

    def in_extension(self, expression):
        """The awaited value of an expression in a page with the extension's rights."""
        if self._console is None:
            self._console = self.context.new_page()
            self._console.goto(self.extension_url("manifest.json"))
        return self._console.evaluate(expression)

    def open(self, url):
        return ChromiumTab(self.context.new_page(), url)

    def kill_background(self):
        session = self.context.new_cdp_session(self.context.pages[0])
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")

    def close(self):
        try:
            self.context.close()
        finally:
            self._playwright.stop()


class ChromiumTab:
    def __init__(self, page, url):
        self.page = page
        self.evaluate, self.goto, self.close = page.evaluate, page.goto, page.close
        self.goto(url)

    def back(self):
        # Playwright loses track of a page that comes back from the cache, so it is not asked.
        self.page.evaluate("setTimeout(() => history.back())")

    def set_frozen(self, frozen):
        session = self.page.context.new_cdp_session(self.page)
        session.send("Page.setWebLifecycleState", {"state": "frozen" if frozen else "active"})


class Firefox(Browser):
    def __init__(self, home):
        executable = find_browser("firefox-esr", "firefox")
        profile = home.path / ".mozilla/firefox/test"
        profile.mkdir(parents=True)
        home.catcron("install")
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
            "alerts.useSystemBackend": False,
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

    def in_extension(self, expression):
        return self._console.evaluate(expression)

    def open(self, url):
        return FirefoxTab(self.driver, url)

    def kill_background(self):
        with self.driver.using_context("chrome"):
            self.driver.execute_script(
                "return WebExtensionPolicy.getByHostname(arguments[0]).extension"
                ".terminateBackground({ignoreDevToolsAttached: true, disableResetIdleForTest: true})",
                [self._uuid],
            )

    def close(self):
        with contextlib.suppress(Exception):
            self.driver.delete_session()
        self._process.kill()
        self._process.wait()


class FirefoxTab:
    def __init__(self, driver, url):
        self._driver = driver
        driver.switch_to_window(driver.window_handles[0], focus=False)
        self._handle = driver.open("tab", focus=True)["handle"]
        self.goto(url)

    def evaluate(self, expression):
        return self._select().execute_script(f"return {expression}", sandbox=None)

    def goto(self, url):
        self._select().navigate(url)

    def back(self):
        self._select().go_back()

    def close(self):
        self._select().close()

    def _select(self):
        self._driver.switch_to_window(self._handle)
        return self._driver


def _extension_id():
    key = json.loads((ROOT / "extension-shim/manifest.json").read_text())["key"]
    digest = hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
