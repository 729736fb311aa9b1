"""`CAT.agent.conversation` and `CAT.agent.model`, and the user's view of what they store."""

from msgspec.structs import replace

from catcron.agent.chat_history import bounded
from catcron.engine.browser.context import Context
from catcron.engine.chat.conversations import Conversations
from catcron.engine.chat.turns import ChatTurn, Turns
from catcron.protocol.browser.events import ChatChunk
from catcron.protocol.conversations import (
    ChatId,
    ChatMessage,
    Conversation,
    OfferedModel,
    Setup,
    TurnResult,
)
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Prompt
from catcron.protocol.tools import OwnTools
from catcron.rpc.slices import Sliced
from catcron.store.conversations import ConversationTable, ListedConversation
from catcron.store.settings import SettingsFile
from catcron.store.usage import ChatAccount
from catcron.tasks.callers import Caller
from catcron.tasks.options.tools import check_own_tools


class ByChat(Params):
    id: ChatId


class Reading(ByChat):
    # For the user, who may read any script's.
    script_id: str | None = None


class OfScript(Params):
    script_id: str


class ScriptChat(OfScript):
    id: ChatId


class ByTurn(Params):
    turn_id: ChatId


class Saying(ByTurn):
    id: ChatId
    text: Prompt
    tools: OwnTools = []
    stream: bool = False
    # An ephemeral conversation, of which the engine has nothing.
    held: Setup | None = None


class Offer(Data):
    default: str
    models: list[OfferedModel]


def create(params: Setup, script: Script, chats: Conversations, turns: Turns) -> Conversation:
    if params.ephemeral:
        return chats.with_model(chats.set_up(params))
    known = chats.find(script.id, params.id) if params.id else None
    if known and params.messages is not None:
        raise CatcronError("conflict", f"id: a conversation “{clip(known.id)}” is stored already")
    chat = chats.set_up(params, known)
    if chat != known:
        turns.require_idle(script.id, chat.id)
        history = chats.history(script.id, chat) if known else bounded(params.messages or [])
        chats.keep(script.id, chat, history)
    return chats.with_model(chat)


def get(params: ByChat, script: Script, chats: Conversations) -> Conversation | None:
    chat = chats.find(script.id, params.id)
    return chats.with_model(chat) if chat else None


async def chat(
    params: Saying, script: Script, page: Context, chats: Conversations, turns: Turns
) -> TurnResult:
    if not params.text.strip():
        raise CatcronError("invalidParams", "text: it is empty")
    check_own_tools(params.tools)
    if held := params.held:
        found = replace(chats.set_up(held), own_tools_only=True)
        history = bounded(held.messages or [])
    else:
        found = chats.require(script.id, params.id)
        history = chats.history(script.id, found)
    task = chats.task_of(found)
    turn = ChatTurn(
        page=page,
        turn_id=params.turn_id,
        conversation=chats.with_model(found),
        history=history,
        text=params.text,
        spender=task or ChatAccount(f"chat:{script.id}", f"{script.name} (conversations)"),
        runs=chats.runs_of(task),
        tools=params.tools,
    )
    if params.stream:
        turn.tell = lambda chunk: page.tell(ChatChunk(params.turn_id, chunk))
    if not held:
        turn.keep = lambda rows: chats.keep(script.id, found, rows)
    return await turns.take(turn)


async def stop(params: ByTurn, caller: Caller, turns: Turns) -> None:
    """A coroutine, so that it cannot overtake the call that it stops."""
    turns.stop(caller.owner, lambda turn: turn.turn_id == params.turn_id)


def messages(params: Reading, caller: Caller, chats: Conversations) -> Sliced[list[ChatMessage]]:
    if caller.kind != "user" and params.script_id:
        raise CatcronError("forbidden", "scriptId: a script reads only its own conversations")
    if not (script_id := caller.owner or params.script_id):
        raise CatcronError("invalidParams", "scriptId: say whose conversation it is")
    return (yield from chats.messages(script_id, chats.require(script_id, params.id)))


def clear(params: ByChat, script: Script, chats: Conversations, turns: Turns) -> None:
    found = chats.require(script.id, params.id)
    turns.require_idle(script.id, found.id)
    chats.keep(script.id, found if found.task_id else replace(found, title=""), [])


def list_all(params: OfScript, table: ConversationTable) -> list[ListedConversation]:
    return table.listing(params.script_id)


def remove(params: ScriptChat, chats: Conversations, turns: Turns) -> bool:
    turns.stop(params.script_id, lambda turn: turn.conversation.id == params.id)
    return chats.forget(params.script_id, params.id)


def offered_models(file: SettingsFile) -> Offer:
    """With nothing of their addresses or keys."""
    settings = file.current()
    models = dict(settings.models)
    if default := settings.default_model:
        models[default] = settings.model(default)
    offered = [
        OfferedModel(model_id, model_id, one.api, one.name, one.reply_tokens, one.context_tokens)
        for model_id, one in models.items()
    ]
    return Offer(default, offered)
