"""Who a text is about: children, adults, members and so on."""

import re

AUDIENCE = re.compile(
    r"\b(?:child(?:ren)?|kids?|sons?|daughters?|bab(?:y|ies)|toddlers?|infants?|minors?"
    r"|teen(?:ager)?s?|juniors?|youths?|adults?|grown-?ups?|seniors?|pensioners?|retirees?"
    r"|students?|famil(?:y|ies)|households?|(?:non-? ?)?(?:members?|residents?))\b",
    re.IGNORECASE,
)
