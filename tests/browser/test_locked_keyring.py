"""A script whose password is in a keyring that does not give it."""

import contextlib

from tests.support.browsers import Chromium
from tests.support.host import until
from tests.support.keyring_daemon import KeyringDaemon

BODY = """/* ==UserConfig==
account:
  token: {title: Token, password: true}
==/UserConfig== */
GM_setValue("length", GM_getValue("account.token", "").length);
"""


def test_a_script_does_not_start_without_its_password_and_starts_once_it_has_it(home):
    with contextlib.closing(KeyringDaemon(home)) as daemon:
        host = home.host()
        page = host.install(
            "s", "@background", "@grant GM_getValue", "@grant GM_setValue", body=BODY
        )
        script_id = page.script["id"]
        host.call("script.configure", id=script_id, changes={"account.token": "first"})
        daemon.lock()
        home.catcron("stop")
        host = home.host()
        with contextlib.closing(Chromium(home)):
            until(lambda: "cannot be read" in str(host.call("script.log", id=script_id)))
            assert host.call("script.values", id=script_id)["total"] == 1
            host.call("script.configure", id=script_id, changes={"account.token": "the second"})
            started = {"name": "length", "value": "10"}
            until(lambda: started in host.call("script.values", id=script_id)["rows"])
