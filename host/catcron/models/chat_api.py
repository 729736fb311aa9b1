"""OpenAI's chat completions, which most services and local servers speak."""

import os
import re
from collections.abc import Iterator
from typing import Any

import httpx2
import openai

from catcron.models.chat_format import write_request
from catcron.models.chat_reply import CompletionChunk, Draft
from catcron.models.endpoints import Endpoint
from catcron.models.exchange import Listener, Question, Reply
from catcron.models.meter import Meter
from catcron.models.provider import Provider, checked
from catcron.protocol.messages import Text, Thinking
from catcron.protocol.model_apis import OPENAI
from catcron.protocol.reasons import Why


class ChatApi(Provider):
    api_name = "chat completions"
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
        limit = "max_completion_tokens" if endpoint.address == OPENAI else "max_tokens"
        self._options: dict[str, Any] = {
            limit: endpoint.model.reply_tokens,
            "stream_options": {"include_usage": True},
        }

    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        while True:
            try:
                return self._sdk.chat.completions.with_raw_response.create(
                    model=self.endpoint.model.name,
                    stream=True,
                    timeout=timeout,
                    extra_headers=self._headers,
                    **self._options,
                    **write_request(question),
                ).http_response
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not self._adapt(error.response.text):
                    raise

    def _adapt(self, complaint: str) -> bool:
        """Change an option that servers disagree about, if this one has named it."""
        if "max_tokens" in self._options and re.search(
            r"[Uu]se .?max_completion_tokens", complaint
        ):
            self._options["max_completion_tokens"] = self._options.pop("max_tokens")
            return True
        return "stream_options" in complaint and bool(self._options.pop("stream_options", None))

    def _read(self, events: Iterator[object], meter: Meter, listener: Listener) -> Reply:
        draft, reason = Draft(), None
        for chunk in (checked(each, CompletionChunk) for each in events):
            for choice in chunk.choices or []:
                reason = choice.finish_reason or reason
                if delta := choice.delta:
                    meter.hear(delta.written)
                    draft.add(delta)
                    for part in (Thinking(delta.thought), Text(delta.text)):
                        if part.text:
                            listener.hear(part)
            if chunk.usage and chunk.usage.prompt_tokens:
                meter.report(chunk.usage.usage(), is_final=reason is not None)
        if reason in (None, "error", "insufficient_system_resource"):
            raise self._cut_short()
        if not meter.reported.total:
            listener.note(Why.tokensEstimated())
        return draft.reply(str(reason))

    def _list(self, timeout: float) -> httpx2.Response:
        listing = self._sdk.models.with_raw_response.list(
            timeout=timeout, extra_headers=self._headers
        )
        return listing.http_response
