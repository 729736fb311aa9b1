"""An MCP server over HTTP behind OAuth: discovery, registration, PKCE and refresh."""

import base64
import hashlib
import json
from urllib.parse import parse_qsl, urlencode

from tests.support import mcp_server
from tests.support.site import Reply

# As long as a signed token is, which one entry of the Credential Manager cannot hold.
PADDING = "x" * 1500


def _json(value, status=200):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json"})


class OAuthServer:
    def __init__(self, site):
        self.valid, self.grants = set(), []
        self._site, self._challenge = site, None
        issuer = site.url("")
        about = {
            "issuer": issuer,
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "token_endpoint_auth_methods_supported": ["none"],
        }
        about |= {
            f"{it}_endpoint": f"{issuer}/{it}" for it in ("authorization", "token", "registration")
        }
        resource = _json({"resource": site.url("/mcp"), "authorization_servers": [issuer]})
        site.pages |= {
            "/.well-known/oauth-protected-resource/mcp": resource,
            "/.well-known/oauth-authorization-server": _json(about),
            "/registration": lambda it: _json(json.loads(it.body) | {"client_id": "client"}, 201),
            "/authorization": self._authorize,
            "/token": self._give_token,
            "/mcp": self._serve,
        }

    def _authorize(self, visit):
        asked = dict(parse_qsl(visit.path.partition("?")[2]))
        self._challenge = asked["code_challenge"]
        answer = urlencode({"code": "code", "state": asked["state"]})
        return Reply("", 302, {"Location": f"{asked['redirect_uri']}?{answer}"})

    def _give_token(self, visit):
        asked, count = dict(parse_qsl(visit.body.decode())), len(self.grants)
        digest = hashlib.sha256(asked.get("code_verifier", "").encode()).digest()
        is_proved = base64.urlsafe_b64encode(digest).decode().rstrip("=") == self._challenge
        if not (
            is_proved or asked.get("refresh_token") == f"refresh-of-oauth-{count - 1}{PADDING}"
        ):
            return _json({"error": "invalid_grant"}, 400)
        self.grants.append(asked["grant_type"])
        self.valid.add(f"Bearer access-of-oauth-{count}{PADDING}")
        tokens = {f"{it}_token": f"{it}-of-oauth-{count}{PADDING}" for it in ("access", "refresh")}
        return _json(tokens | {"token_type": "Bearer", "expires_in": 3600})

    def _serve(self, visit):
        if visit.headers.get("authorization") not in self.valid:
            place = self._site.url("/.well-known/oauth-protected-resource/mcp")
            return Reply("", 401, {"WWW-Authenticate": f'Bearer resource_metadata="{place}"'})
        if visit.method != "POST" or "id" not in (request := json.loads(visit.body)):
            return Reply("", 202 if visit.method == "POST" else 405)
        body = mcp_server.answer(request["method"], request.get("params") or {}, None)
        return _json({"jsonrpc": "2.0", "id": request["id"], **body})
