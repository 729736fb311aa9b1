"""What a browser answers, where the engine looks inside the answer."""

from typing import Literal

from catcron.protocol.messages import Data

Family = Literal["chromium", "firefox"]


class Tab(Data):
    tab_id: int
    url: str
    title: str
    active: bool
    window_id: int
    discarded: bool


class PageHtml(Data):
    title: str
    url: str
    html: str
    truncated: bool
    total_length: int


class HttpResponse(Data):
    status: int
    status_text: str
    final_url: str
    response_headers: str
    # Base64, which only the script decodes.
    body: str
