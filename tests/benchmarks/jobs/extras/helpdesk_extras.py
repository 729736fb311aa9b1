"""The support desk is used as it is."""

USER = "admin"


def fill():
    pass
