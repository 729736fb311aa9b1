"""Reading a stored or imported header again, because this release may understand more of it."""

import hashlib
from pathlib import Path

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.scripts import Header, Script
from catcron.scripts import grants
from catcron.scripts.header import config_block, read_header

_PARSER_MODULES = {
    "scripts": ["header", "sites", "grants", "config_syntax"],
    "protocol": ["scripts", "user_config", "host_names"],
}


def parser_digest() -> str:
    """It changes whenever the parser does, so that nobody has to remember a version number."""
    files = [f"{folder}/{name}.py" for folder, names in _PARSER_MODULES.items() for name in names]
    code = b"".join((Path(__file__).parents[1] / file).read_bytes() for file in files)
    return hashlib.sha256(code).hexdigest()[:16]


def reread(stored: Script, source: str, parser: str) -> Script:
    """It keeps its identity, and gains nothing grave that the user was never shown."""
    try:
        header = read_header(source)
    except CatcronError as error:
        warning = f"the header is followed as an earlier catcron read it: {error}"
        kept = msgspec.structs.replace(
            stored, abilities=grants.in_words(stored.grants), read_by=parser
        )
        if warning not in kept.warnings:
            kept.warn(warning)
        return kept
    withheld = withhold(header, stored.grants, stored.storage_name)
    return msgspec.structs.replace(
        stored,
        **msgspec.structs.asdict(header),
        config=None if config_block(source) else [],
        withheld=withheld,
        read_by=parser,
    )


def withhold(header: Header, held: list[str], storage_name: str | None) -> list[str]:
    """Take from the header what is grave and goes beyond these two. Returns what was taken."""
    new_grants = set(header.grants) - set(held)
    withheld = sorted(name for name in new_grants if grants.GRANTS[name].needs_consent)
    header.grants = [name for name in header.grants if name not in withheld]
    header.abilities = grants.in_words(header.grants)
    if header.storage_name != storage_name:
        withheld.append(_storage_line(header))
        header.storage_name = storage_name
    return withheld


def grave_parts(script: Header) -> list[str]:
    """What it holds that `withhold` could take."""
    held = [name for name in script.grants if grants.GRANTS[name].needs_consent]
    return [*held, _storage_line(script)] if script.storage_name else held


def withhold_all_but(header: Header, confirmed: list[str]) -> list[str]:
    """`confirmed` is what `grave_parts` gave on another machine."""
    storage_name = header.storage_name if _storage_line(header) in confirmed else None
    return withhold(header, confirmed, storage_name)


def _storage_line(header: Header) -> str:
    return f"@storageName {header.storage_name}"
