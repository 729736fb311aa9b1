"""The services and local servers that can be added by name."""

from catcron.protocol.model_apis import Api
from catcron.protocol.structs import Data


class Preset(Data):
    id: str
    title: str
    api: Api
    base_url: str
    # A local server needs no key, and costs nothing.
    is_local: bool = False
    max_tokens: int | None = None
    context_tokens: int | None = None
    ask_window: bool | None = None


PRESETS = [
    Preset("anthropic", "Anthropic", "anthropic", "https://api.anthropic.com"),
    Preset("openai", "OpenAI", "responses", "https://api.openai.com/v1"),
    Preset(
        "gemini",
        "Google Gemini",
        "openai",
        "https://generativelanguage.googleapis.com/v1beta/openai",
    ),
    Preset("deepseek", "DeepSeek", "openai", "https://api.deepseek.com/v1", max_tokens=8000),
    Preset("openrouter", "OpenRouter", "openai", "https://openrouter.ai/api/v1"),
    Preset("groq", "Groq", "openai", "https://api.groq.com/openai/v1", max_tokens=8000),
    Preset("mistral", "Mistral", "openai", "https://api.mistral.ai/v1"),
    Preset("xai", "xAI", "openai", "https://api.x.ai/v1"),
    Preset("moonshot", "Moonshot (Kimi)", "openai", "https://api.moonshot.ai/v1"),
    Preset(
        "ollama",
        "Ollama",
        "openai",
        "http://localhost:11434/v1",
        True,
        context_tokens=4096,
        ask_window=True,
    ),
    Preset("lmstudio", "LM Studio", "openai", "http://localhost:1234/v1", True),
    Preset("llamacpp", "llama.cpp", "openai", "http://localhost:8080/v1", True),
    Preset("vllm", "vLLM", "openai", "http://localhost:8000/v1", True),
]
