"""Replies of the kinds that watches read."""

from tests.support.site import Reply


def typed(body, kind, **headers):
    return Reply(body, headers={"Content-Type": kind, **headers})


def rss(*titles, head="", encoding="utf-8"):
    items = [f"<item><title><![CDATA[{t}]]></title><link>/{len(t)}</link></item>" for t in titles]
    xml = f'<?xml version="1.0" encoding="{encoding}"?><rss><channel>{head}{"".join(items)}'
    return typed(f"{xml}</channel></rss>".encode(encoding), "text/xml")


def watched_report(model):
    return model.requests[-1]["messages"][-1]["content"][-1]["text"]


def pdf(text):
    drawing = f"BT /F 12 Tf 20 50 Td ({text}) Tj ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Resources{font}/Contents 4 0 R>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return typed(body + index + end, "application/pdf")
