"""Whether what a `download` step has fetched is a file, and what the site calls it."""

from urllib.parse import unquote, urlsplit

from catcron.protocol.addresses import shown_page
from catcron.protocol.browser.tabs import Download
from catcron.protocol.reasons import Why


def checked_name(file: Download) -> str:
    from email.message import Message  # The engine needs it for nothing else.

    address, header = shown_page(file.url), Message()
    header["Content-Disposition"] = file.disposition
    if file.status >= 400:
        raise Why.answeredBadly.error(address, file.status)
    name = header.get_filename() or file.name or unquote(urlsplit(file.url).path).split("/")[-1]
    is_sent_as_file = header.get_content_disposition() == "attachment" or name.endswith(".html")
    # A sign-in page, saved as the invoice, would be a false success.
    if "html" in file.content_type and not (is_sent_as_file and (file.disposition or file.name)):
        raise Why.notAFile.error(address)
    return name
