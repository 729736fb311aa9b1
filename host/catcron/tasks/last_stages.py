"""The stages that end the runs of event tasks and of notices. The model's is in the engine."""

from catcron.protocol.tasks import Lack, Outcome, Trigger
from catcron.tasks.listeners import Listeners, ListeningPage
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, Finish, Stage, Start, Stop


class ListenerStage(Stage):
    def __init__(self, listeners: Listeners[ListeningPage]) -> None:
        self._listeners = listeners

    def admit(self, scope: Scope) -> Lack | Start:
        task, listeners = scope.task, self._listeners
        if (page := listeners.choose(task.id)) is None:
            listeners.wait_for_turn(task.id)
            return "page"
        listeners.occupy(page)
        scope.callback(listeners.release, page)

        def start(finish: Finish) -> Stop:
            def on_answer(answer: Answer) -> None:
                if answer == Outcome("notDelivered"):
                    listeners.decline(task.id, page)
                finish(answer)

            return page.deliver(listeners.ids(task.id, page), task, _trigger(scope), on_answer)

        return start


class NoticeStage(Stage):
    def admit(self, scope: Scope) -> Outcome:
        """It tells what the watch found, or reminds. No crash can come between start and end."""
        task, request = scope.task, scope.request
        if request.finding:
            return Outcome("success", result=request.finding.result)
        reminder = task.prompt if task.prompt and task.prompt.strip() else task.name
        return Outcome("success", result="\n\n".join(filter(None, [reminder, request.input])))


def _trigger(scope: Scope) -> Trigger:
    task, run, finding = scope.task, scope.run, scope.request.finding
    return Trigger(
        task_id=task.id,
        name=task.name,
        crontab=task.crontab,
        triggered_at=run.starttime or 0,
        scheduled_at=run.scheduled_at,
        attempt=run.attempt,
        input=scope.request.input,
        change=finding.change if finding else None,
        data=finding.data if finding else None,
    )
