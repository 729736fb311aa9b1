"""The baseline: a bare native host that answers from a table of ready-made bytes."""

import json
import struct
import sys


def send(payload):
    sys.stdout.buffer.write(struct.pack("=I", len(payload)) + payload)
    sys.stdout.buffer.flush()


canned = {}
if len(sys.argv) > 1:
    with open(sys.argv[1]) as file:
        canned = {method: text.encode() for method, text in json.load(file).items()}

while header := sys.stdin.buffer.read(4):
    message = json.loads(sys.stdin.buffer.read(struct.unpack("=I", header)[0]))
    if "id" in message:
        result = canned.get(message["params"].get("method", message["method"]), b"{}")
        send(b'{"jsonrpc":"2.0","id":%d,"result":%s}' % (message["id"], result))
    if message["method"] == "browser.attach":
        send(canned["scripts.put"])
        send(canned["scripts.keep"])
