"""From a response or a rendered page to a reading, unless some other page stands in its place."""

from dataclasses import replace

import httpx2

from catcron.protocol.addresses import shown_address
from catcron.protocol.jobs.watch import Rendered
from catcron.protocol.reasons import Why
from catcron.protocol.watch import Watch
from catcron.targets import scene
from catcron.watch import undecodable
from catcron.watch.extract import Extraction, too_long
from catcron.watch.reading import Memory, Reading
from catcron.web import markup, walls
from catcron.web.documents import as_response, classify, decode
from catcron.web.fetch import refusal


def from_response(
    watch: Watch, response: httpx2.Response, memory: Memory, in_browser: bool = False
) -> Reading:
    url, status = str(response.url), response.status_code
    extraction = Extraction(watch, memory, in_browser)
    if response.headers.get("cf-mitigated") or response.headers.get("x-amzn-waf-action"):
        raise walls.robot_check(url, in_browser)
    _check_address(watch, url, status, in_browser)
    if not response.is_success:
        if "html" in response.headers.get("content-type", ""):
            extraction.refuse_walls(scene.of_tree(markup.parse(decode(response).source), url))
        raise refusal(url, status)
    document = decode(response)
    if not document.source.strip():
        raise Why.emptyReply.error(shown_address(url))
    if "\ufffd" in document.source and (watch.part() or not document.may_be_feed):
        marked = undecodable.with_marks(document.source, response.content)
        document = replace(document, source=marked)
    return extraction.of_document(document)


def from_browser(watch: Watch, rendered: Rendered, memory: Memory) -> Reading:
    if file := rendered.file:
        response = as_response(file)
        return from_response(watch, response, memory, True)
    extraction, page = Extraction(watch, memory, True), rendered.part or rendered.whole
    assert page
    url, status = page.url, page.status
    _check_address(watch, url, status, True)
    if rendered.whole and not rendered.whole.content_type:
        extraction.refuse_walls(whole := scene.of_shown(rendered.whole))
        if rendered.part is None and status < 400:
            raise extraction.no_match(whole)
    if rendered.part and page.truncated:
        raise too_long()
    # Sites that route in the page often serve it as 404.
    if status >= 400 and not (status == 404 and watch.part() and rendered.part):
        extraction.refuse_walls(scene.of_shown(page))
        raise refusal(url, status)
    if page.content_type:
        return extraction.of_document(classify(url, page.content_type, page.html))
    return extraction.of_scene(scene.of_shown(page))


def _check_address(watch: Watch, url: str, status: int, in_browser: bool) -> None:
    was_sent_on = walls.is_sign_in_address(url) and not walls.is_sign_in_address(watch.url)
    if status == 401 or was_sent_on:
        raise walls.login_missing(url, in_browser)
