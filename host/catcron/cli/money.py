"""Printing what runs cost."""


def dollars(amount: float) -> str:
    """A fraction of a cent is not shown as nothing."""
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${max(amount, 0.0001):.4f}"
