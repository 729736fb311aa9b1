"""The database and all of its tables, as one thing to pass around."""

from catcron.store.conversations import ConversationTable
from catcron.store.database import Database
from catcron.store.doubts import DoubtTable
from catcron.store.learned import LearnedTable
from catcron.store.model_limits import ModelLimitTable
from catcron.store.notices import NoticeTable
from catcron.store.outbox import OutboxTable
from catcron.store.reports import Reports
from catcron.store.results import ResultTable
from catcron.store.runs import ChangeTable, RunTable
from catcron.store.script_logs import LogTable
from catcron.store.script_notes import NoteTable
from catcron.store.scripts import ScriptTable
from catcron.store.series import SeriesTable
from catcron.store.tasks import TaskTable
from catcron.store.trails import TrailTable
from catcron.store.usage import UsageTable
from catcron.store.values import ValueTable


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.transaction = database.transaction
        self.tasks = TaskTable(database)
        self.runs = RunTable(database)
        self.results = ResultTable(database)
        self.series = SeriesTable(database)
        self.scripts = ScriptTable(database)
        self.values = ValueTable(database)
        self.notes = NoteTable(database)
        self.logs = LogTable(database)
        self.notices = NoticeTable(database)
        self.outbox = OutboxTable(database)
        self.usage = UsageTable(database)
        self.model_limits = ModelLimitTable(database)
        self.changes = ChangeTable(database)
        self.doubts = DoubtTable(database)
        self.trails = TrailTable(database)
        self.learned = LearnedTable(database)
        self.conversations = ConversationTable(database)
        self.reports = Reports(database)
