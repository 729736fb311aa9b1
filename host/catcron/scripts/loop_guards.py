"""Putting a check into each loop of a background script, for Firefox.

There such scripts share the extension's own thread, so nothing outside one can stop it.
"""

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from catcron.protocol.jobs.scripts import GuardLoops
from catcron.rpc.client import Client

# It adds no line, and does nothing in a function that is sent elsewhere as text.
GUARD = b'{typeof catcronLoop=="function"&&catcronLoop();'

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_LOOP_BODIES = Query(
    _JAVASCRIPT,
    """[(for_statement body: (_) @body) (for_in_statement body: (_) @body)
        (while_statement body: (_) @body) (do_statement body: (_) @body)]""",
)


def guard_loops(job: GuardLoops, _engine: Client) -> str:
    source = job.code.encode()
    tree = Parser(_JAVASCRIPT).parse(source)
    if tree.root_node.has_error:
        return job.code  # An edit to code that was misread could change its meaning.
    bodies = QueryCursor(_LOOP_BODIES).captures(tree.root_node).get("body", [])
    insertions = [(body.start_byte, GUARD) for body in bodies]
    insertions += [(_end_of_code(body), b"}") for body in bodies]
    pieces, copied = [], 0
    for place, text in sorted(insertions):
        pieces += [source[copied:place], text]
        copied = place
    return b"".join([*pieces, source[copied:]]).decode()


def _end_of_code(node: Node) -> int:
    """A statement with no semicolon may take in a comment, which would swallow the brace."""
    while code := [child for child in node.children if not child.is_extra]:
        node = code[-1]
    return node.end_byte
