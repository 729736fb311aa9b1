"""What is kept of the changes to a script's task, so that the script does not undo the user's."""

from catcron.protocol.structs import Data


class Edits(Data):
    """Both tables are by an option's name, and hold digests of its values."""

    # What the script's last `create` gave, for each option that has changed since.
    asked: dict[str, str] = {}
    # The values that the user has replaced, beginning with the script's.
    replaced: dict[str, list[str]] = {}
    # An earlier release changed the task too, and kept no note of what it changed.
    is_partial: bool = False
