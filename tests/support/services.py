"""A stand-in for each preset's service, with the rules that its documents and users report.

`faults` are requests that catcron must never send. A `refusal` is one that it must get round.
"""

import json
import re

from tests.support.model import Plain, ScriptedModel, objects_in, refuse
from tests.support.model_chat import ScriptedChat, stream
from tests.support.model_responses import ScriptedResponses

SERVERS = {"anthropic": ScriptedModel, "openai": ScriptedChat, "responses": ScriptedResponses}


def prompt_tokens(body):
    return len(json.dumps([body["messages"], body.get("tools")])) // 4


class OpenAiChat(ScriptedChat):
    """`takes_no_effort` is false for the models that cannot call tools here at all."""

    takes_no_effort = True

    def refusal(self, body):
        if "max_tokens" in body:
            return "'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
        if not body.get("tools") or (
            self.takes_no_effort and body.get("reasoning_effort") == "none"
        ):
            return None
        other = " or set reasoning_effort to 'none'" * self.takes_no_effort
        return f"Function tools with reasoning_effort are not supported. Use /v1/responses{other}."


class Gemini(ScriptedChat):
    UNKNOWN = frozenset({"$ref", "$defs", "$schema", "additionalProperties", "const", "oneOf"})

    def faults(self, body):
        yield from super().faults(body)
        for schema in objects_in(body.get("tools")):
            if self.UNKNOWN & schema.keys() or isinstance(schema.get("type"), list):
                yield "Invalid JSON payload received at 'tools[0].function_declarations'"
            if schema.get("type") == "array" and "items" not in schema:
                yield "function_declarations: items: missing field"


class Reasoner(ScriptedChat):
    """DeepSeek and Kimi."""

    def refusal(self, body):
        if not all("reasoning_content" in it for it in body["messages"] if it.get("tool_calls")):
            return "The reasoning_content in the thinking mode must be passed back to the API."
        if body.get("response_format", {}).get("type") == "json_schema":
            return "This response_format type is unavailable now"
        return None


class Groq(ScriptedChat):
    """On the free plan."""

    def refusal(self, body):
        if (asked := prompt_tokens(body) + body["max_tokens"]) > 8000:
            said = f"on tokens per minute (TPM): Limit 8000, Requested {asked}, please reduce"
            return refuse(413, f"Request too large for model `any` in organization `org_1` {said}")
        if body.get("response_format") and body.get("tools"):
            return "json mode cannot be combined with tool/function calling"
        return None


class Mistral(ScriptedChat):
    def faults(self, body):
        yield from super().faults(body)
        if "tool user" in " ".join(each["role"] for each in body["messages"]):
            yield "Unexpected role 'user' after role 'tool'"

    def refusal(self, body):
        return refuse(422, "stream_options: Extra inputs") if "stream_options" in body else None


class Vllm(ScriptedChat):
    def refusal(self, body):
        if (asked := prompt_tokens(body) + body["max_tokens"]) > 8192:
            return f"This model's maximum context length is 8192 tokens. You requested {asked}."
        return None


class LmStudio(ScriptedChat):
    def refusal(self, body):
        if body.get("response_format", {}).get("type") == "json_object":
            return "'response_format.type' must be 'json_schema' or 'text'"
        if prompt_tokens(body) <= 4096:
            return None
        said = "However, the model is loaded with context length of only 4096 tokens."
        return stream({"error": {"message": f"Trying to keep the first 5000 tokens. {said}"}})


class LlamaCpp(ScriptedChat):
    def refusal(self, body):
        if any(schema.get("maxLength", 0) > 2000 for schema in objects_in(body.get("tools"))):
            return "Failed to initialize samplers: failed to parse grammar"
        if (asked := prompt_tokens(body)) > 4096:
            return f"request ({asked} tokens) exceeds the available context size (4096 tokens)"
        return None


class Ollama(ScriptedChat):
    """It tells a model's window only once that is loaded, and cuts a longer prompt unasked."""

    window, is_loaded = 4096, False

    def aside(self, path):
        self.is_loaded |= path == "/api/generate"
        loaded = [{"name": "any:latest", "context_length": self.window}] * self.is_loaded
        is_own = re.fullmatch("/api/(ps|generate)", path)
        return Plain(200, json.dumps({"models": loaded})) if is_own else super().aside(path)

    def faults(self, body):
        yield from super().faults(body)
        if prompt_tokens(body) + body["max_tokens"] > self.window:
            yield "the prompt would be cut"


SERVICES = {
    "anthropic": ScriptedModel,
    "openai": ScriptedResponses,
    "gemini": Gemini,
    "deepseek": Reasoner,
    "openrouter": ScriptedChat,
    "groq": Groq,
    "mistral": Mistral,
    "xai": ScriptedChat,
    "moonshot": Reasoner,
    "ollama": Ollama,
    "lmstudio": LmStudio,
    "llamacpp": LlamaCpp,
    "vllm": Vllm,
}
