"""Internal runs through a real host, engine and worker."""

import json

from tests.support.model import KEY, call, say


def test_a_task_writes_a_file_and_its_next_run_resumes_the_conversation(host, model, home):
    page = host.install("digest", "@grant CAT.agent.task", "@grant CAT.agent.opfs")
    task = page.create(mode="internal", prompt="Write the digest.")
    model.script(
        call("opfs_write", path="a.md", content="ニュース"), say("Written."), say("Again.")
    )

    first, second = host.run(task), host.run(task)

    assert (first["status"], first["result"]) == ("success", "Written.")
    assert first["usage"]["outputTokens"] == 40
    assert (home.state / "files" / page.script["id"] / "a.md").read_text() == "ニュース"
    assert second["conversationId"] == first["conversationId"]
    assert "Written." in json.dumps(model.requests[-1]["messages"])
    assert model.headers[0]["authorization"] == f"Bearer {KEY}"
