"""The warning that a model can both read what is private and send it anywhere, in words."""

from catcron.cli.output import warn

_READS = {
    "pages": "pages with your logins",
    "mcp": "what its MCP servers hold",
    "skills": "what its skills' scripts reach",
    "folder": "what other tasks save in its shared folder",
}
_SENDS = {
    "fetch": "any address that it fetches",
    "acts": "forms that it fills in",
    "tools": "the script's own tools",
    "mcp": "its MCP servers",
    "skills": "its skills' scripts",
    "folder": "the other tasks of its shared folder",
}


def warn_of(exposure: dict[str, list[str]] | None) -> None:
    if exposure:
        reads = " and ".join(_READS[way] for way in exposure["reads"])
        sends = " or ".join(_SENDS[way] for way in exposure["sends"])
        warn(
            f"the model can read {reads}, and send it out through {sends}. "
            "Text planted in anything that it reads could tell it to."
        )
