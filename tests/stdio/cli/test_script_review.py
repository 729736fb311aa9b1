"""What `catcron script add` says of an update before it installs it."""

from tests.support.host import userscript


def test_an_update_names_all_that_it_adds_and_an_older_version_and_a_rename(home, host, site):
    url, match = site.url("/a.user.js"), "@match https://a.example/*"
    host.call("script.install", source=userscript("Old", match, "@version 2"), origin=url)

    def add(name, *header):
        site.pages["/a.user.js"] = userscript(name, *header)
        return home.catcron("script", "add", url, check=False, input="")

    wider = add("Old", "@version 1", "@include http*", f"@require {site.url('/lib.js')}")
    assert wider.returncode == 1
    for words in ("older than the installed 2", "every site", f"code from: {site.url('/lib.js')}"):
        assert words in wider.stderr
    assert "Version 2 is installed already" in add("Old", match, "@version 2", "@author a").stderr
    assert "does not replace “Old”" in add("New", match).stderr
