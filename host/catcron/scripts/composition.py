"""Joining a script and its libraries into the code that a page is given."""


def compose(script_id: str, source: str, libraries: list[str], parameter: str = "") -> str:
    """An expression for a function that runs the script, with top-level `await`.

    The libraries run first but stand last, so that line numbers are those of the file.
    """
    joined = "".join(f";{library}\n;" for library in libraries)
    source = source.rstrip("\n")
    body = f"//{source}" if source.startswith("#!") else source
    return (
        f"(function ({parameter}) {{function catcronBody() {{return (async function () {{{body}\n"
        f"}}).call(this, {parameter});}}\n{joined}return catcronBody.call(this);}})\n"
        f"//# sourceURL=catcron-{script_id}.user.js"
    )


def count_lines(source: str) -> int:
    return source.rstrip("\n").count("\n") + 1
