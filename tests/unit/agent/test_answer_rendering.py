import pytest

from catcron.agent.rendering import render
from catcron.protocol.jobs.models import RenderAnswer


def html(markdown):
    return render(RenderAnswer(markdown), None)


def link(address):
    return f'<a href="{address}">{address}</a>'


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("日本語の**「強調」**です", "日本語の<strong>「強調」</strong>です"),
        ("**注意：**A 和**(乙)**。", "<strong>注意：</strong>A 和<strong>(乙)</strong>。"),
        ("2 * 3 と `**「a」**` と 変数_名_前", "2 * 3 と <code>**「a」**</code> と 変数_名_前"),
        ("one\ntwo", "one<br>\ntwo"),
        ("See https://a.example/x_y_z?q=1.", f"See {link('https://a.example/x_y_z?q=1')}."),
        ("詳細はhttps://a.example/x。次", f"詳細は{link('https://a.example/x')}。次"),
        ("（https://a.example/xを見て）", f"（{link('https://a.example/x')}を見て）"),
        ("notes.md and run.sh", "notes.md and run.sh"),
    ],
)
def test_an_answer_reads_as_it_would_in_a_chat(markdown, shown):
    assert html(markdown) == f"<p>{shown}</p>\n"


def test_a_long_table_is_rendered():
    assert html("|a|b|c|d|\n|-|-|-|-|\n" + "|1|2|3|4|\n" * 2000).count("<td>") == 8000


def test_one_long_address_cannot_be_repeated_into_a_huge_page():
    assert html("[a] " * 1000 + "\n\n[a]: https://a.example/" + "x" * 10_000) is None
