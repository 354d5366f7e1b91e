"""What the desk is sent: a confirmed request, a message left part-way, or an amendment."""

import uuid

from voicerag.storage.requests import Request
from voicerag.tasks import message
from voicerag.tasks.message import Message
from voicerag.tasks.progress import Progress


def confirmed(progress: Progress) -> Request:
    return _request(progress.id, progress.task.name, _values(progress), amends=progress.amends)


def unconfirmed(progress: Progress) -> Request:
    part_way = {"message": progress.withdrawn, "start_of_phone": progress.started}
    values = {name: said for name, said in part_way.items() if said} | _values(progress)
    return _request(uuid.uuid4().hex, message.NAME, values, progress.amends, is_confirmed=False)


def amendment(taken: Progress, said: str) -> Request:
    """A message, since a program that acts on the task's name would do the task a second time."""
    details = ", ".join(f"{name}: {value}" for name, value in taken.record().values.items())
    about = f"{taken.task.name} ({details})" if details else taken.task.name
    return _request(uuid.uuid4().hex, message.NAME, {"message": said, "about": about}, taken.id)


def _values(progress: Progress) -> dict[str, str]:
    task, values = progress.task, progress.record().values
    earlier = task.earlier if isinstance(task, Message) else ()
    return values | {"earlier": " ".join(earlier)} if earlier else values


def _request(
    id: str, task: str, values: dict[str, str], amends: str | None, is_confirmed: bool = True
) -> Request:
    """Its time and conversation are filled in when the turn commits."""
    return Request(
        id=id,
        at="",
        task=task,
        values=values,
        conversation="",
        confirmed=is_confirmed,
        amends=amends,
    )
