"""The value that some words give."""

from datetime import date

from voicerag.tasks.formats import BUILT_IN, Context

TODAY = date(2030, 6, 12)  # a Wednesday


def found(kind, text, *, asked=True, previous="", **context):
    form = BUILT_IN[kind](context=Context(**context)) if isinstance(kind, str) else kind
    return " | ".join(form.find(text, TODAY, asked=asked, previous=previous).values)
