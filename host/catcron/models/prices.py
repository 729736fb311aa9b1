"""What tokens and searches cost, from the price list that genai-prices ships and the settings."""

from decimal import Decimal
from typing import Any, NamedTuple

import genai_prices
from genai_prices.types import ModelPrice, TieredPrices

from catcron.models.endpoints import address_of, endpoint_for
from catcron.protocol.jobs.models import PriceRuns
from catcron.protocol.model_apis import ANTHROPIC, OPENAI
from catcron.protocol.models import Model
from catcron.protocol.tasks import Usage
from catcron.rpc.client import Client

# For a Claude or a GPT that is newer than the list: its other rates beside an input price of 1.
_USUAL_RATES: dict[str, Any] = {
    "input_mtok": Decimal(1),
    "cache_write_mtok": Decimal("1.25"),
    "cache_read_mtok": Decimal("0.1"),
    "web_searches_kcount": Decimal(10),
}


class Price(NamedTuple):
    rates: ModelPrice

    def of(self, usage: Usage, searches: int) -> float:
        """In US dollars, for one request."""
        counts = genai_prices.Usage(
            # The list counts cached tokens as a part of the input.
            input_tokens=usage.total - usage.output_tokens,
            cache_write_tokens=usage.cache_creation_input_tokens,
            cache_read_tokens=usage.cache_read_input_tokens,
            output_tokens=usage.output_tokens,
            web_searches=searches,
        )
        return float(self.rates.calc_price(counts)["total_price"])


def price_of(model: Model) -> Price | None:
    listed = _listed(model)
    if listed is None and None in (model.price_input, model.price_output):
        return None
    fallback = _USUAL_RATES if address_of(model) in (ANTHROPIC, OPENAI) else {}
    rates = dict(fallback if listed is None else vars(listed))
    if model.price_input is not None:
        rates = _at_input_price(rates, Decimal(str(model.price_input)))
    if model.price_output is not None:
        rates["output_mtok"] = Decimal(str(model.price_output))
    return Price(ModelPrice(**rates))


def price_runs(job: PriceRuns, engine: Client) -> float | None:
    price = price_of(endpoint_for(job.settings, job.model_id).model)
    return sum(price.of(usage, searches=0) for usage in job.runs) if price else None


def _listed(model: Model) -> ModelPrice | None:
    """By address as well as by name: the same model costs more at one service than at another."""
    name = model.name.removeprefix("models/")
    try:
        found = genai_prices.calc_price(
            genai_prices.Usage(), name, provider_api_url=address_of(model)
        )
    except LookupError:
        return None
    # The list has models without their prices.
    is_priced = getattr(found.model_price, "input_mtok", None) is not None or ":free" in name
    return found.model_price if is_priced else None


def _at_input_price(rates: dict[str, Any], price: Decimal) -> dict[str, Any]:
    """Cached tokens keep their share of the input price."""
    flat = {
        key: rate.base if isinstance(rate, TieredPrices) else rate for key, rate in rates.items()
    }
    old = flat.get("input_mtok")
    cached = {key: rate for key, rate in flat.items() if key.startswith("cache_") and rate}
    scaled = {key: rate * price / old for key, rate in cached.items()} if old else {}
    return rates | scaled | {"input_mtok": price}
