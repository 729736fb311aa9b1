"""Installing skills, and what the model sees of them."""

import zipfile

import msgspec
import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.skills import AddSkill, ListSkills, RemoveSkill, SkillSource
from catcron.skills.install import add_skill, remove_skill
from catcron.skills.parse import list_skills, parse_skill
from tests.support.model import call

TEA = "---\nname: tea\ndescription: >\n  How to\n  brew.\nversion: 1\n---\nWarm the pot."


@pytest.fixture
def add(bench, tmp_path_factory):
    def add(files, form="folder"):
        source = tmp_path_factory.mktemp("skill") / "source"
        if form == "zip":
            with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
                for path, data in files.items():
                    archive.writestr(path, data)
        else:
            for path, data in files.items():
                (source / path).parent.mkdir(parents=True, exist_ok=True)
                (source / path).write_bytes(data.encode() if isinstance(data, str) else data)
        return msgspec.to_builtins(add_skill(AddSkill(SkillSource(path=str(source))), None))

    return add


def names():
    return [skill.name for skill in list_skills(ListSkills(), None)]


def installed_files(bench):
    return sorted(file.name for file in (bench.folder / "skills").rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("form", "files"),
    [
        ("folder", {"SKILL.md": TEA}),
        ("folder", {"SKILL.cat.md": "\ufeff" + TEA.replace("\n", "\r\n")}),
        ("zip", {"SKILL.cat.md": TEA}),
        ("zip", {"tea-main/SKILL.md": TEA, "__MACOSX/tea-main/._SKILL.md": b"\xff"}),
    ],
)
def test_a_skill_is_added_from_a_folder_or_a_zip(add, form, files):
    assert add(files, form) == {"name": "tea", "description": "How to brew.", "warnings": []}
    assert names() == ["web-search", "tea"]


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_every_folder_is_installed_and_what_cannot_be_used_is_named(add, bench, model, form):
    files = {"SKILL.md": TEA, "scripts/brew.js": "x", "assets/pot.png": b"\x89PNG"}
    files |= {"examples/deep/green.txt": "80 degrees", "LICENSE": "free", ".git/HEAD": "x"}
    model.script(
        call("read_reference", skill="tea", path="examples/deep/green.txt")
        + call("read_reference", skill="tea", path="assets/pot.png")
    )

    scripts, picture = add(files, form)["warnings"]
    bench.run(skills=["tea"])

    assert "does not run" in scripts
    assert "pot.png" in picture
    assert installed_files(bench) == ["LICENSE", "SKILL.md", "brew.js", "green.txt", "pot.png"]
    read, refused = model.tool_results()
    assert (read["content"], "not UTF-8 text" in refused["content"]) == ("80 degrees", True)


def test_other_files_past_the_limit_are_left_out_by_name(add, bench):
    files = {"SKILL.md": TEA, "assets/a.txt": "small", "assets/film": bytes(51_000_000)}

    (warning,) = add(files, "zip")["warnings"]

    assert warning.endswith("were left out: assets/film")
    assert installed_files(bench) == ["SKILL.md", "a.txt"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": "hello"}, "no SKILL.md"),
        ({"SKILL.md": "Warm the pot."}, "front matter"),
        ({"SKILL.md": "---\nname: tea\n---\n"}, "`description`"),
        ({"SKILL.md": "---\nname: [\n---\n"}, "not YAML"),
        ({"SKILL.md": b"\xff"}, "not UTF-8"),
        ({"SKILL.md": TEA + "x" * 100_000}, "100,000 characters"),
        ({"SKILL.md": TEA.replace("tea", "../tea")}, "name: use"),
        ({"SKILL.md": TEA.replace("tea", "web-search")}, "built in"),
        ({"SKILL.md": TEA, "references/../../out.md": "x"}, "leads out"),
        ({"a/SKILL.md": TEA, "b/SKILL.md": TEA}, "several skills"),
        ({"SKILL.md": TEA, "references/bomb.md": bytes(11_000_000)}, "over 10 MB"),
        ({"SKILL.md": TEA} | {f"references/{n}": "" for n in range(501)}, "500 references"),
    ],
)
def test_a_bad_skill_is_refused_with_its_cause(add, bench, files, cause):
    with pytest.raises(CatcronError, match=cause):
        add(files, "zip")
    assert installed_files(bench) == []


def test_a_path_that_is_no_skill_is_refused(bench, tmp_path):
    with pytest.raises(CatcronError, match="there is no folder or zip"):
        add_skill(AddSkill(SkillSource(path=str(tmp_path / "notes"))), None)
    (tmp_path / "notes").write_text(TEA)
    with pytest.raises(CatcronError, match="not a folder or a readable zip"):
        add_skill(AddSkill(SkillSource(path=str(tmp_path / "notes"))), None)


@pytest.mark.needs("links")
def test_links_in_a_skill_s_folder_are_not_followed(bench, tmp_path):
    source, private = tmp_path / "tea", tmp_path / "private"
    source.mkdir()
    private.mkdir()
    (private / "diary.md").write_text("private")
    (source / "SKILL.md").write_text(TEA)
    (source / "references").symlink_to(private)
    (source / "more.md").symlink_to(private / "diary.md")

    added = add_skill(AddSkill(SkillSource(path=str(source))), None)

    assert added.warnings == ["links were left out: references, more.md"]
    assert installed_files(bench) == ["SKILL.md"]


def test_adding_again_replaces_and_removing_fails_the_tasks_that_name_it(add, bench):
    add({"SKILL.md": TEA, "references/old.md": "old"})
    add({"SKILL.md": TEA, "NEW.md": "new"})
    assert installed_files(bench) == ["NEW.md", "SKILL.md"]
    task = bench.create(skills=["tea"])

    assert [remove_skill(RemoveSkill(name), None) for name in ("tea", "tea", "..")] == [
        True,
        False,
        False,
    ]
    assert "“tea” is no longer installed" in bench.run(task).error


def test_a_named_skill_is_loaded_up_front_and_only_its_references_can_be_read(add, bench, model):
    add({"SKILL.md": TEA, "references/green.md": "80 degrees"})
    add({"SKILL.md": TEA.replace("tea", "other"), "references/green.md": "not given"})
    model.script(
        call("read_reference", skill="tea", path="green.md")
        + call("read_reference", skill="tea", path="../other/references/green.md")
        + call("read_reference", skill="other", path="green.md")
    )

    bench.run(skills=["tea"])

    assert "Warm the pot." in model.requests[0]["system"][0]["text"]
    assert model.tool_results()[0]["content"] == "80 degrees"
    assert ["is_error" in result for result in model.tool_results()] == [False, True, True]


def test_with_auto_the_model_sees_summaries_and_loads_what_it_needs(add, bench, model):
    add({"SKILL.md": TEA, "references/green.md": "80 degrees"})
    model.script(call("load_skill", skill="tea"))

    bench.run(skills="auto")

    system = model.requests[0]["system"][0]["text"]
    assert "- tea: How to brew." in system
    assert "Warm the pot." not in system
    assert "Warm the pot." in model.tool_results()[0]["content"]
    assert "references/green.md" in model.tool_results()[0]["content"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Two jobs: find tea", "Two jobs: find tea"),
        ("Posts to #news, it's quick", "Posts to #news, it's quick"),
        ('"Tea" finder: green\n  or black', '"Tea" finder: green or black'),
        ("[beta] *Tea*", "[beta] *Tea*"),
        ('"A \\"pot\\"" # a comment', 'A "pot"'),
        ("|-\n  Use: often", "Use: often"),
        ("\n  Use: often", "Use: often"),
    ],
)
def test_a_description_is_read_as_its_author_meant(written, meant):
    manifest = f"---\ndescription: {written}\nname: tea\n---\nBrew."
    assert parse_skill(manifest.encode(), "SKILL.md").description == meant
