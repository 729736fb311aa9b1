"""A week of ten tasks, and a month of one price, run by the real scheduler on a fake clock."""

import itertools
from datetime import UTC, datetime

from catcron.agent.rendering import as_plain_text
from catcron.protocol.reasons import Why
from catcron.protocol.steps import RunFile
from catcron.protocol.tasks import Handover, Outcome, Usage
from catcron.watch import report
from catcron.watch.reading import Item
from tests.support.world import DAY, HOUR, World

NAMES = {
    "en": "Kettle price|Flats to rent|Morning digest|Service status|Repo stars|Monthly invoice|"
    "Forum check-in|Plants|Library loans|Release notes",
    "ja": "ケトルの価格|賃貸の新着|朝のまとめ|障害情報|スターの数|毎月の請求書|"
    "掲示板チェックイン|植物|図書館の貸出|リリースノート",
    "zh_CN": "水壶价格|新房源|早间摘要|服务状态|仓库星标|每月发票|"
    "论坛签到|植物|图书馆借阅|发布说明",
}
DIGESTS = {
    "en": "**Night buses return on day {0}.** The ring road stays shut until Friday.\n\n"
    "- Rain from noon, 9 °C\n- [The library](https://library.example/) opens late today",
    "ja": "**{0}日目から深夜バスが再開します。** 環状線は金曜まで通行止めです。\n\n"
    "- 昼から雨、9 °C\n- [図書館](https://library.example/)は本日遅めの開館",
    "zh_CN": "**夜班公交第 {0} 天恢复。** 环路封闭到周五。\n\n"
    "- 中午起有雨，9 °C\n- [图书馆](https://library.example/)今天推迟开门",
}
REMINDERS = {"en": "Water the plants.", "ja": "植物に水をやる。", "zh_CN": "给植物浇水。"}
PRICES = [64, 64, 66.5, 69, 69, 62, 59.9, 61, 64, 58, 55, 57.5, 54, 52, 44]
MONTH = 30 * DAY


def store_a_week(home, language="en"):
    """Each schedule's next time is half an hour off or more, so the engine runs none of them."""
    now = datetime.now(UTC)
    start = datetime.fromtimestamp(now.timestamp() - MONTH / 1000, UTC)
    home.state.mkdir(parents=True, exist_ok=True)
    week = _Week(World(home.state / "catcron.db", start.isoformat()), now, language)
    week.live(MONTH - 7 * DAY)
    week.add_the_others()
    week.live(7 * DAY)
    week.world.store.database.close()
    return week.tasks


class _Week:
    def __init__(self, world, now, language):
        self.world, self._now, self._language = world, now, language
        self._names, self._answers = iter(NAMES[language].split("|")), {}
        self.tasks = {}
        price = {"url": "https://shop.example/kettle", "as": "number", "when": {"below": 50}}
        self._add("price", None, self._price, mode="notice", watch=price)

    def add_the_others(self):
        def watch(url, **more):
            return {"mode": "notice", "watch": {"url": url, **more}}

        self._add("flats", None, self._flats, **watch("https://flats.example/", **{"as": "items"}))
        self._add("digest", 2, self._digest, mode="internal", prompt="Sum up the local news.")
        self._add("status", None, self._status, **watch("https://status.example/"))
        self._add(
            "stars", 4, lambda n, _: _ok(data={"stars": 1200 + n * n + 3 * n, "issues": 40 - n})
        )
        self._add("invoice", 5, self._invoice)
        self._add("check-in", 3, lambda n, _: _ok(result="Done."))
        self._add("plants", 6, None, "1,4", mode="notice", prompt=REMINDERS[self._language])
        self._add("loans", 7, self._loans)
        self._add("notes", 8, lambda n, _: _ok(quiet=True), mode="internal", prompt="Any release?")

    def live(self, duration):
        world = self.world
        for _ in range(duration // HOUR):
            world.wait(HOUR // 2 + 1000)
            self._answer()
            world.wait(HOUR // 2 - 1000)

    def _add(self, key, hours_ago, answer, every="*", **options):
        minute = (self._now.minute + 30) % 60
        hour = "*" if hours_ago is None else (self._now.hour - hours_ago) % 24
        crontab = f"{minute} {hour} * * {every}"
        task = self.tasks[key] = self.world.create(crontab, name=next(self._names), **options)
        self._answers[task.id] = answer, itertools.count()
        if task.mode == "event":
            self.world.listen(task)

    def _answer(self):
        """End each run that is under way."""
        world = self.world
        while under_way := world.scheduler._active.under_way():
            scope, stage = under_way[0].scope, under_way[0].stage
            answer, count = self._answers[scope.task.id]
            if stage != "watch":
                [job] = [it for it in world.open_jobs if it.task_id == scope.task.id]
                job.end(answer(next(count), scope))
                continue
            found, news = answer(next(count))
            if news:
                world.store.changes.put(scope.task.id, scope.run.id, news.shown)
            unchanged = Outcome("unchanged", Why.unchanged(), data=found)
            world.see(Handover(result=news.gist, data=found) if news else unchanged)

    def _price(self, hour):
        before, now = (PRICES[max(0, it) // 50] for it in (hour - 1, hour))
        texts = [f"${price:.2f}" for price in (before, now)]
        is_news = before != now < 50
        news = is_news and report.of_text("https://shop.example/kettle", *texts)
        return {"value": now, "text": texts[1]}, news

    def _flats(self, hour):
        found = {
            62: ["2 rooms, Mill Lane, 54 m² · €890"],
            164: ["3 rooms, Park Row, 71 m² · €1,150", "Studio, Dock Street, 28 m² · €610"],
        }.get(hour, [])
        items = [Item(text, f"https://flats.example/{hour}{at}") for at, text in enumerate(found)]
        return None, items and report.of_items("https://flats.example/", items, "")

    def _status(self, hour):
        texts = "Mail: working · Sync: working", "Mail: working · Sync: delayed"
        return None, hour == 127 and report.of_text("https://status.example/", *texts)

    def _digest(self, day, scope):
        scope.run.usage = Usage(9000 + 700 * day, 400, cost=0.03 + day % 3 / 200)
        self.world.store.usage.add(self.world.clock.today(), scope.task, scope.run.usage)
        text = DIGESTS[self._language].format(day + 1)
        return _ok(result=text, plain=as_plain_text(text))

    def _invoice(self, day, scope):
        scope.run.files = [RunFile("invoice-1042.pdf", 48_200)] if day == 4 else None
        return _ok(result="invoice-1042.pdf" if day == 4 else "Done.")

    def _loans(self, day, _):
        refusal = Why.httpStatus("https://library.example/loans", 503)
        return _ok() if day < 6 else Outcome("error", refusal)


def _ok(**said):
    return Outcome("success", **said)
