"""Export and import."""

from catcron.engine.archive import Archive, Archiver, Imported
from catcron.engine.browser.browsers import Browsers


def export(archiver: Archiver) -> Archive:
    return archiver.export()


def restore(params: Archive, archiver: Archiver, browsers: Browsers) -> Imported:
    imported = archiver.restore(params)
    browsers.send_scripts()
    return imported
