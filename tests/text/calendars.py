from voicerag.text.dates import Dates, find_dates


def covers(text, day, country):
    return Dates.of(text, country).covers(day)


def dates_in(text, today, country):
    named = (one for one in find_dates(text, today, country) if one.kind in ("written", "holiday"))
    return list(dict.fromkeys(one.days[0] for one in named))
