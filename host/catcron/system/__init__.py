"""All that differs by operating system. The relay imports parts of it, so this file is bare.

Import the modules at this level. Each takes its names from `posix/` or from `windows/`.
"""
