"""A kind of caller can do nothing until it is named."""

from types import SimpleNamespace

import pytest

from catcron.engine.dispatch import Dispatcher, Parts
from catcron.engine.methods import METHODS
from catcron.protocol.errors import CatcronError
from catcron.rpc.messages import NO_PARAMS
from catcron.tasks.callers import Caller

STRANGER = Caller("stranger")


def test_every_method_refuses_a_kind_that_it_does_not_name():
    dispatcher = Dispatcher(METHODS, Parts())
    for name in METHODS:
        with pytest.raises(CatcronError, match="this stranger may not call"):
            dispatcher.call(SimpleNamespace(caller=STRANGER), name, NO_PARAMS)


def test_a_caller_with_no_script_is_not_taken_for_the_user(world):
    task = world.create()
    with pytest.raises(AssertionError):
        world.catalog.remove(STRANGER, task.id)
    with pytest.raises(AssertionError):
        world.catalog.create(STRANGER, {"name": "a", "crontab": "@daily", "mode": "event"})
    assert [record.task.id for record in world.store.tasks.everything()] == [task.id]
