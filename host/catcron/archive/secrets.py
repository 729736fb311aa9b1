"""Telling the user what an export does not carry."""

from catcron.protocol.archive import Secret
from catcron.protocol.errors import clip

_WORDS = {
    "key": "the API key of the model “{name}” (`catcron key set --model ID`)",
    "search": "the API key for web search (`catcron search use {name}`)",
    "variable": "the environment variable {name}, for {owner}",
    "channel": "the address of the channel “{name}” (`catcron channel add NAME`)",
    "password": "the password in “{name}”, of the script “{owner}”",
    "mcp": "the MCP server “{name}” (`catcron mcp add`)",
    "step": "the secret “{name}” (`catcron secret set NAME --host {owner}`)",
    "task": "the task “{name}”, which holds a password of the script “{owner}”",
    "skillTask": "the task “{name}”, which goes with the skill “{owner}” (`catcron export --all`)",
    "locked": "the tasks and values of the script “{name}”, which may hold its password "
    "(unlock the keyring, and export again)",
    "values": "the values of the script “{name}”, whose settings were not read yet (export again)",
}


def in_words(secret: Secret) -> str:
    if secret == Secret("key", ""):
        return "the API key for Anthropic (`catcron key set`)"
    return _WORDS[secret.kind].format(name=clip(secret.name), owner=clip(secret.owner or ""))
