"""The provider for a model."""

import contextlib

from catcron.models.endpoints import Endpoint
from catcron.models.keys import key_for_run
from catcron.models.provider import Provider
from catcron.retry import Deadline


def connect(endpoint: Endpoint, deadline: Deadline) -> contextlib.closing[Provider]:
    key = key_for_run(endpoint, deadline.seconds_left())
    # An SDK takes seconds to import, which an unchanged page should not cost.
    from catcron.models.messages_api import MessagesApi

    return contextlib.closing(MessagesApi(endpoint, key, deadline))
