"""A script's settings form, read on the spot, so that its passwords are known from the start."""

from catcron.protocol.user_config import UserConfig
from catcron.scripts.config_syntax import read_config
from catcron.scripts.header import config_block


def config_of(source: str) -> UserConfig | None:
    block = config_block(source)
    return read_config(block.text, block.first_line) if block else None
