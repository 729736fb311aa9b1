"""A script's folder: its quota, and writers that share it."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from catcron.protocol.errors import CatcronError
from catcron.store import tally, workspace
from catcron.store.workspace import Workspace


@pytest.fixture
def root(tmp_path):
    return tmp_path / "user"


def test_writes_and_refusals_do_not_walk_the_folder(root, monkeypatch):
    folder = Workspace(root, 1)
    folder.write("first", b"x")
    monkeypatch.setattr(workspace, "RECOUNT_SECONDS", 1000)
    monkeypatch.setattr(os, "walk", lambda _: pytest.fail("the folder was walked"))
    for n in range(5):
        Workspace(root, 1).write(f"deep/{n}", b"x")
        folder.delete(f"deep/{n}")
        with pytest.raises(CatcronError, match="quota"):
            folder.write("big", bytes(2_000_000))


def test_the_tally_agrees_with_the_folder_after_any_changes(root):
    dice, folder = random.Random(1), Workspace(root, 1)
    for _ in range(300):
        path = "/".join(dice.choices("ab", k=dice.randint(1, 3)))
        with suppress(CatcronError):
            if dice.random() < 0.7:
                folder.write(path, bytes(dice.randrange(400_000)))
            else:
                folder.delete(path)
        with tally.changing(root) as held:
            assert (held.size, held.entries) == tally.measure(root)
            assert held.size <= 1 << 20


def test_files_added_or_deleted_by_hand_are_noticed(root, monkeypatch):
    monkeypatch.setattr(workspace, "RECOUNT_SECONDS", 0)
    folder = Workspace(root, 1)
    folder.write("deep/big", bytes(900_000))
    (root / "deep/big").unlink()
    folder.write("deep/next", bytes(500_000))
    (root / "dropped").write_bytes(bytes(500_000))
    os.utime(root, (1, 1))
    with pytest.raises(CatcronError, match="quota"):
        folder.write("more", bytes(100_000))


def test_writers_that_share_a_folder_never_fail_each_other(root):
    def work(name):
        folder = Workspace(root, 1)
        for n in range(150):
            folder.write(f"{name}{n}", b"xx")
            folder.entries("")
            if n % 2:
                folder.delete(f"{name}{n}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, "ab"))
    with tally.changing(root) as held:
        assert (held.size, held.entries) == (300, 150)


def test_the_draft_of_a_killed_write_does_not_use_up_the_quota(root):
    (root / "deep").mkdir(parents=True)
    (root / "deep" / f"{workspace.DRAFT_PREFIX}a1b2c3d4").write_bytes(bytes(1_000_000))
    Workspace(root, 1).write("a", bytes(500_000))
    assert tally.measure(root) == (500_000, 2)
    with pytest.raises(CatcronError, match="catcron's own"):
        Workspace(root, 1).write(f"{workspace.DRAFT_PREFIX}a1b2c3d4", b"it would be hidden")
