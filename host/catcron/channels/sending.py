"""One try at a message, which gives each target only the parts that it does not have yet.

Each part that a target takes gets a receipt, which the engine stores before the next is sent.
"""

import hashlib
from typing import Any

from apprise import NotifyBase

from catcron.channels.replies import Replies
from catcron.protocol.channels import KeepReceipt, SendToService
from catcron.rpc.client import Client

# These may pass the key to the user's own program, which can then drop a repeat.
_WEBHOOKS = {"JSON", "Form", "XML"}


class Sending:
    def __init__(
        self, job: SendToService, url: str, service: NotifyBase, replies: Replies, engine: Client
    ) -> None:
        self._message = job.message
        self._url = url
        self._service = service
        self._send = service.send
        self._replies = replies
        self._engine = engine
        self._receipts = set(job.receipts)
        # Targets that lack something earlier, and so must not get the next part.
        self._lagging = set(job.lagging)
        self._count = 0
        self._part = ""
        # The targets of the present part, each with whether it has that part.
        self._targets: dict[str, bool] = {}
        self._is_stopped = False
        self.is_whole = True

    @property
    def lagging(self) -> list[str]:
        """The targets that lack a part, if some other target has them all."""
        return [] if self._is_stopped else sorted(self._lagging)

    def send_part(self, **part: Any) -> None:
        self._count += 1
        self._part = _digest(self._count, part["body"])
        receipt = self._receipt(self._part, self._url)
        if self._is_stopped or receipt in self._receipts:
            return
        self._targets = {}
        is_taken = self._hand_over(part, receipt)
        lacking = {target for target, has_it in self._targets.items() if not has_it}
        if not is_taken:
            self._lagging |= lacking
        behind = lacking & self._lagging
        if is_taken and not behind:
            self._record(receipt)
        else:
            self.is_whole = False
            self._is_stopped = not (behind and any(self._targets.values()))

    def _hand_over(self, part: dict[str, Any], receipt: str) -> bool:
        service = vars(self._service)
        if self._service.service_name in _WEBHOOKS:
            service["headers"]["Idempotency-Key"] = receipt
        # A service with several targets calls these two around each.
        service.update(is_delivered=self._is_to_skip, mark_delivered=self._taken)
        try:
            return bool(self._send(**part)) and not self._replies.is_false_success
        finally:
            del service["is_delivered"], service["mark_delivered"]

    def _is_to_skip(self, key: object, per_message: bool = False) -> bool:
        target, receipt = self._identify(key, per_message)
        self._targets[target] = receipt in self._receipts
        return self._targets[target] or target in self._lagging

    def _taken(self, key: object, per_message: bool = False) -> None:
        target, receipt = self._identify(key, per_message)
        if self._replies.is_false_success:
            self._lagging.add(target)
        else:
            self._targets[target] = True
            self._record(receipt)

    def _identify(self, key: object, per_message: bool) -> tuple[str, str]:
        server = self._service.url_id()  # type: ignore[no-untyped-call]
        # A name means the same target after the address is edited. A position in a list does not.
        target = _digest(server if server and isinstance(key, str) else self._url, key)
        return target, self._receipt("" if per_message else self._part, target)

    def _receipt(self, part: str, target: str) -> str:
        message = self._message
        return _digest(message.run_id, message.time, part, target)

    def _record(self, receipt: str) -> None:
        self._engine.ask(KeepReceipt(receipt))
        self._receipts.add(receipt)


def _digest(*facts: object) -> str:
    """Targets are parts of an address, so they are not stored as they are."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]
