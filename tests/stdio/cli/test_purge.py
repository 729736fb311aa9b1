"""`catcron uninstall --purge` and the keyring."""

import contextlib

from tests.support.keyring_daemon import KeyringDaemon


def test_purge_takes_every_kind_of_secret_out_of_the_keyring(home, site):
    with contextlib.closing(KeyringDaemon(home)):
        home.catcron("channel", "add", "phone", input=f"json://127.0.0.1:{site.port}/")
        home.catcron("mcp", "add", "notes", "--url", site.url(), "--header", "X-Token: secret")
        home.catcron("search", "use", "tavily", input="\ufefftvly-secret\r\n")
        done = home.catcron("uninstall", "--purge")
    assert done.stderr == ""
    for secret in ("the address of phone", "the secrets of notes", "the search service's key"):
        assert f"Removed {secret} from the keyring." in done.stdout
    assert not home.state.exists()
