"""OpenAI's chat completions, which most services and local servers speak."""

from collections.abc import Iterator
from typing import Any

import httpx2

from catcron.models.chat_format import write_request
from catcron.models.chat_reply import CompletionChunk, Draft
from catcron.models.endpoints import Endpoint
from catcron.models.exchange import Listener, Question, Reply
from catcron.models.meter import Meter
from catcron.models.openai_sdk import OpenAiProvider
from catcron.models.provider import checked
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import TransientError
from catcron.protocol.messages import Text, Thinking
from catcron.protocol.reasons import Why

# Each is paid for, so they are not tried again as often as other passing failures.
MOST_MALFORMED_CALLS = 3


class ChatApi(OpenAiProvider):
    api_name = "chat completions"

    def _make_client(self, endpoint: Endpoint, key: str, http: httpx2.Client) -> None:
        super()._make_client(endpoint, key, http)
        self._malformed_calls = 0
        if self._is_vendors_own:
            self.adapted.add("newer limit")
        if "gemini" in self.model.name.lower():
            self.adapted.add("plain schemas")

    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        return self._sdk.chat.completions.with_raw_response.create(
            model=self.model.name,
            stream=True,
            timeout=timeout,
            extra_headers=self._headers,
            **self._options(question),
            **write_request(question, with_reasoning_field="reasoning field" in self.adapted),
        ).http_response

    def _options(self, question: Question) -> dict[str, Any]:
        limit = "max_completion_tokens" if "newer limit" in self.adapted else "max_tokens"
        options: dict[str, Any] = {limit: self.model.reply_tokens}
        if "no usage" not in self.adapted:
            options["stream_options"] = {"include_usage": True}
        if effort := "none" if "no effort" in self.adapted else self.model.reasoning_effort:
            options["reasoning_effort"] = effort
        if schema := question.answer_schema:
            whole = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            is_loose = "json only" in self.adapted
            options["response_format"] = {"type": "json_object"} if is_loose else whole
        if question.must_call or (schema and question.tools and not self._is_vendors_own):
            options["tool_choice"] = "required" if question.must_call else "none"
        return options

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
        self._check_end(reason)
        if draft.thought_field == "reasoning_content":
            self.adapted.add("reasoning field")
        if not meter.reported.total:
            listener.note(Why.tokensEstimated())
        return draft.reply(str(reason))

    def _check_end(self, reason: str | None) -> None:
        if reason in (None, "error", "insufficient_system_resource"):
            raise self._cut_short()
        if "MALFORMED_FUNCTION_CALL" in str(reason):
            self._malformed_calls += 1
            is_last = self._malformed_calls >= MOST_MALFORMED_CALLS
            raise (CatcronError if is_last else TransientError)("network", Why.callMalformed())
