"""The limits that models' servers have named, so that later turns are not refused for them."""

import msgspec

from catcron.protocol.models import Limits, Model
from catcron.store.database import Table, as_json

# A plan may be raised, or a server given a larger window.
KEPT_DAYS = 7


class ModelLimitTable(Table):
    """By all of a model's settings, so that an edit of them starts afresh."""

    def get(self, model: Model) -> Limits | None:
        query = "SELECT limits FROM model_limits WHERE model = ? AND day > julianday() - ?"
        found = self._db.value(query, as_json(model), KEPT_DAYS)
        return msgspec.json.decode(found, type=Limits) if found else None

    def put(self, model: Model, limits: Limits) -> None:
        self._db.run("DELETE FROM model_limits WHERE day < julianday() - ?", KEPT_DAYS)
        query = "REPLACE INTO model_limits VALUES (?, julianday(), ?)"
        self._db.run(query, as_json(model), as_json(limits))

    def forget(self, model: Model) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM model_limits WHERE model = ?", as_json(model))
