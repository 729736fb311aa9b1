"""`task.draft`."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.engine.models.questions import Questions
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.structs import Params
from catcron.store.settings import SettingsFile
from catcron.store.usage import ChatAccount
from catcron.tasks import drafting
from catcron.tasks.clock import Clock
from catcron.tasks.options.rules import OptionRules, read_options

DRAFTS = ChatAccount("drafts", "Drafts of tasks")
# So that all else can be checked, in a draft that still lacks its address.
_ANY_ADDRESS = {"url": "https://example.com/"}


class Sentence(Params):
    text: Annotated[str, Meta(max_length=2000)]


async def draft(
    params: Sentence, questions: Questions, file: SettingsFile, clock: Clock, rules: OptionRules
) -> drafting.TaskDraft:
    if not (text := params.text.strip()):
        raise Why.blank.error(at="text")
    now = datetime.fromtimestamp(clock.now() / 1000, clock.zone_named(None))
    schema = drafting.answer_schema([*file.current().channels])
    answer = await questions.ask(drafting.system_text(now.date()), text, schema, DRAFTS)
    try:
        made = drafting.draft_of(text, msgspec.convert(answer, drafting.Parts), now)
        watch = made.options.get("watch")
        whole = {"watch": watch | _ANY_ADDRESS} if watch and not watch["url"] else {}
        options = read_options(made.options | whole)
        rules.check_new(options, options, None, None)
    except (ValueError, CatcronError) as error:
        raise Why.draftFailed.error(error) from None
    return made
