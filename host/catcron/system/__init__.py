"""All that differs by operating system. The relay imports parts of it, so this file is bare."""
