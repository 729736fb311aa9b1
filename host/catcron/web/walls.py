"""Telling when a sign-in form or a check for robots stands where the watched page should be."""

import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from catcron.protocol.addresses import shown_address, shown_page
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.web.markup import ancestors
from catcron.web.visible import is_hidden, text_of

# A page with more text than this is about something else, whatever it mentions.
WALL_CHARACTERS = 1200
BESIDE_FORM_CHARACTERS = 60

_SIGN_IN_WORDS = re.compile(
    r"\b(sign|log)[ -]?(in|on)\b|ログイン|サインイン|登录|登入|登錄|로그인|anmeld|connexion"
    r"|connecter|iniciar ses|inicia ses|accedi|inloggen|вход|войти",
    re.IGNORECASE,
)
_SIGN_IN_ADDRESS = re.compile(
    r"^(login|signin|sso|auth)\.|/(wp-|service|member|user)?(log|sign)[-_]?(in|on)(\.\w+)?(/|;|$)"
    r"|/(sso|authorize|sessions?/new)(/|$)",
    re.IGNORECASE,
)
_CODE_FIELD = re.compile(r"one-time-code|(\b|_)(t?otp|2fa|mfa)|verification.?code", re.IGNORECASE)
_ROBOT_TITLE = re.compile(
    r"just a moment\W*|attention required\W+cloudflare|access denied|robot check|ddos-guard"
    r"|pardon our interruption|access to this page has been denied\W*",
    re.IGNORECASE,
)
_ROBOT_WORDS = re.compile(
    r"(verify|verifying|confirm|prove)( that)? you(['’]re| are) (a )?human|are you a (ro)?bot\b"
    r"|you(['’]re| are) not a (ro)?bot\b|checking your browser|unusual traffic from your"
    r"|enable javascript and cookies to continue|人間であることを確認|请完成安全验证|确认您是真人",
    re.IGNORECASE,
)


def password_field(root: LexborNode) -> LexborNode | None:
    """That of a sign-in form. A form with several sets a password, and is for members."""
    fields = [each for each in root.css("input[type=password i]") if _is_shown(each)]
    is_new = fields and fields[0].attributes.get("autocomplete") == "new-password"
    return fields[0] if len(fields) == 1 and not is_new else None


def is_sign_in_page(root: LexborNode, title: str) -> bool:
    """Many a public page has a sign-in box too, so the form must be what the page is about."""
    if (field := password_field(root)) is None:
        return False
    headings = [title, *(each.text() for each in root.css("h1"))]
    if any(map(_SIGN_IN_WORDS.search, headings)):
        return True
    form = next((each for each in ancestors(field) if each.tag == "form"), field)
    text = text_of(root)
    is_all = len(text) - len(text_of(form)) < BESIDE_FORM_CHARACTERS
    # Some sites wrap each whole page in one form.
    return is_all and len(text) < WALL_CHARACTERS


def asks_for_code(root: LexborNode) -> bool:
    """Such as one from a text message or an authenticator, which only the user has."""
    return any(is_code_field(each) for each in root.css("input") if _is_shown(each))


def is_code_field(field: LexborNode) -> bool:
    names = (field.attributes.get(each) or "" for each in ("autocomplete", "name", "id"))
    return field.attributes.get("type") != "checkbox" and any(map(_CODE_FIELD.search, names))


def says_sign_in(text: str) -> bool:
    return bool(_SIGN_IN_WORDS.search(text))


def is_sign_in_address(url: str) -> bool:
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0]
    return any(map(_SIGN_IN_ADDRESS.search, [f"{parts.hostname}{parts.path}", route]))


def is_robot_check(title: str, text: str) -> bool:
    is_short = len(text) < WALL_CHARACTERS
    return is_short and bool(_ROBOT_TITLE.fullmatch(title) or _ROBOT_WORDS.search(text))


def login_missing(url: str, in_browser: bool) -> CatcronError:
    cure = Why.signInAgain() if in_browser else Why.useBrowserLogin()
    return Why.loginMissing.error(shown_page(url), cure)


def robot_check(url: str, in_browser: bool) -> CatcronError:
    cure = Why.openItOnce() if in_browser else Why.readInBrowser()
    return Why.botWall.error(shown_address(url), cure)


def _is_shown(node: LexborNode) -> bool:
    return not any(is_hidden(each.tag or "", each.attributes) for each in [node, *ancestors(node)])
