"""What an export does with MCP servers."""

import contextlib
import json

from tests.support.host import Home


def test_an_mcp_server_is_named_and_not_carried(home, host, tmp_path):
    host.call("hello")
    server = '[mcp.mail]\ncommand = ["mail-server", "--token=s3cret"]\nenv = {KEY = "s3cret"}'
    (home.state / "settings.toml").write_text(server, "utf-8")
    host.create("Mail", mode="internal", mcp=["mail"])
    export = host.call("data.export", all=True)
    assert "s3cret" not in json.dumps(export)
    with contextlib.closing(Home(tmp_path / "other")) as other:
        imported = other.host().call("data.import", **export)
    assert imported["secrets"] == ["the MCP server “mail” (`catcron mcp add`)"]
    assert imported["warnings"] == ["the task “Mail” needs what is not here: the MCP server “mail”"]
