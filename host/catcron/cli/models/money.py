"""Printing what runs cost."""


def dollars(amount: float) -> str:
    """A fraction of a cent is not shown as nothing."""
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${max(amount, 0.0001):.4f}"


def tokens_in(usage: dict[str, float]) -> int:
    return int(sum(count for name, count in usage.items() if name != "cost"))


def spending(usage: dict[str, float]) -> str:
    """The end of a sentence, such as ", with 120 tokens, for $0.01"."""
    tokens = tokens_in(usage)
    cost = f", for {dollars(usage['cost'])}" if "cost" in usage else ""
    return f", with {tokens:,} tokens{cost}" if tokens else ""
