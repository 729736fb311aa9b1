"""What OpenAI's two APIs share: the SDK's client, and the list of models."""

import os

import httpx2
import openai

from catcron.models.endpoints import Endpoint
from catcron.models.provider import Provider


class OpenAiProvider(Provider):
    status_error = openai.APIStatusError
    connection_error = openai.APIConnectionError

    def _make_client(self, endpoint: Endpoint, key: str, http: httpx2.Client) -> None:
        # The SDK would send these to any address, and has no argument against it.
        for name in ("OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            os.environ.pop(name, None)
        self._headers = {} if key else {"Authorization": openai.omit}
        self._sdk = openai.OpenAI(
            # Given any keys, the SDK looks for no others in the environment.
            api_key=key or "unused",
            admin_api_key="",
            base_url=endpoint.versioned_address,
            max_retries=0,
            http_client=http,
        )

    def _list(self, timeout: float) -> httpx2.Response:
        listing = self._sdk.models.with_raw_response.list(
            timeout=timeout, extra_headers=self._headers
        )
        return listing.http_response
