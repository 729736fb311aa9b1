"""Every message has a type, and the extension's and the manual's copies of it are current."""

import pkgutil
import typing

import pytest

from catcron.engine.methods import METHODS
from catcron.worker.jobs import JOBS
from tests.support import command_tables, declarations


def test_the_generated_declarations_are_current():
    advice = f"run `{declarations.COMMAND}`"
    assert declarations.SHIM_FILE.read_text("utf-8") == declarations.for_shim(), advice
    assert declarations.SCRIPT_FILE.read_text("utf-8") == declarations.for_scripts(), advice
    assert command_tables.FILE.read_text("utf-8") == command_tables.page(), advice


def test_only_methods_that_pass_on_another_s_result_have_no_type_for_it():
    spell = declarations.Declarations().spell
    results = {name: spell(declarations.answer_type(method)) for name, method in METHODS.items()}
    untyped = [name for name, text in results.items() if "any" in text or "unknown" in text]
    assert untyped == ["script.call", "dom.executeScript", "dom.monitor"]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.wire_name)
def test_each_job_s_function_takes_that_job_and_gives_its_answer(job):
    hints = typing.get_type_hints(pkgutil.resolve_name(JOBS[job]))
    assert (hints["job"], hints["return"]) == (job, job.answer_type())
