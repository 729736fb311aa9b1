"""Whose message a connection deals with next."""

import pytest

from catcron.rpc.request_queue import ANSWERS, BARE, Item, RequestQueue

SENDERS = {"u": BARE, "r": ANSWERS}


def served(arrivals, bare_may_pass):
    """A letter is a sender: the user, a reply, or a script."""
    queue = RequestQueue()
    for letter in arrivals:
        queue.add(Item(None, 1, SENDERS.get(letter, letter), letter))
    order = [queue.take(bare_may_pass) for _ in arrivals]
    assert not queue
    for letter in set(arrivals):
        numbers = [item.number for item in order if item.method == letter]
        assert numbers == sorted(numbers)
    return "".join(item.method for item in order)


@pytest.mark.parametrize("bare_may_pass", [False, True])
def test_with_no_backlog_all_keeps_its_order(bare_may_pass):
    assert served("aaubrabur", bare_may_pass) == "aaubrabur"


def test_answers_and_other_scripts_pass_a_backlog():
    assert served("a" * 50 + "rbb", False).startswith("rbba")


def test_backlogs_take_turns():
    assert served("a" * 50 + "b" * 50, False).startswith("ab" * 40)


def test_a_program_s_own_request_sees_all_before_it_but_a_browser_s_need_not():
    assert served("a" * 50 + "urb", False) == "r" + "a" * 50 + "ub"
    assert served("a" * 50 + "urb", True) == "urb" + "a" * 50


def test_no_script_passes_a_request_of_the_user_s():
    assert served("u" * 50 + "ar", True) == "r" + "u" * 50 + "a"
