"""An app's SQLite database, read and written from outside the app."""

import re
import sqlite3

NEVER_BUSINESS = "sqlite_.*|django_.*"


class Data:
    def __init__(self, path):
        self.db = sqlite3.connect(path, timeout=20, isolation_level=None, check_same_thread=False)
        self.db.row_factory = lambda cursor, row: {
            column[0]: value for column, value in zip(cursor.description, row, strict=True)
        }
        self.db.execute("PRAGMA synchronous = OFF")

    def run(self, sql, *values):
        return self.db.execute(sql, values).fetchall()

    def tables(self):
        return [
            row["name"] for row in self.run("SELECT name FROM sqlite_master WHERE type='table'")
        ]

    def rows(self, table, **where):
        test = " AND ".join(f'"{column}" = ?' for column in where) or "1"
        return self.run(f'SELECT rowid AS id, * FROM "{table}" WHERE {test}', *where.values())

    def row(self, table, key):
        return self.rows(table, rowid=key)[0]

    def update(self, table, key, **values):
        columns = ", ".join(f'"{column}" = ?' for column in values)
        self.run(f'UPDATE "{table}" SET {columns} WHERE rowid = ?', *values.values(), key)

    def copy(self, table, key, **values):
        """Adds a row like this one and returns its key."""
        row = self.run(f'SELECT * FROM "{table}" WHERE rowid = ?', key)[0]
        row.pop("id", None)
        row |= values
        columns, marks = ", ".join(f'"{column}"' for column in row), ", ".join("?" * len(row))
        insert = f'INSERT INTO "{table}" ({columns}) VALUES ({marks})'
        return self.db.execute(insert, list(row.values())).lastrowid

    def swap(self, table, one, other, *columns):
        first, second = self.row(table, one), self.row(table, other)
        # A unique column needs a third value on the way.
        self.update(table, one, **dict.fromkeys(columns, -1))
        self.update(table, other, **{column: first[column] for column in columns})
        self.update(table, one, **{column: second[column] for column in columns})

    def delete(self, table, key):
        """Deletes a row and all that refers to it."""
        self.run(f'DELETE FROM "{table}" WHERE rowid = ?', key)
        for other in self.tables():
            for link in self.run(f'PRAGMA foreign_key_list("{other}")'):
                if link["table"] == table:
                    for row in self.rows(other, **{link["from"]: key}):
                        self.delete(other, row["id"])

    def snapshot(self, ignored):
        """Rows by table and key, without times and without the tables that match `ignored`."""
        found = {}
        self.run("BEGIN")
        try:
            for table in self.tables():
                if re.fullmatch(f"{NEVER_BUSINESS}|{ignored}", table):
                    continue
                columns = self.run(f'PRAGMA table_info("{table}")')
                kept = [c["name"] for c in columns if c["type"].lower() != "datetime"]
                for row in self.rows(table):
                    # A saved form turns a missing text into an empty one, and the reverse.
                    found[table, row["id"]] = {c: None if row[c] == "" else row[c] for c in kept}
        finally:
            self.run("COMMIT")
        return found
