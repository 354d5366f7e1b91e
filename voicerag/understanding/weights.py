"""The weights of each routing decision. `python -m scripts.fit_routing` fits and prints them."""

from voicerag.understanding.logistic import Logistic

TASK = Logistic(
    bias=-2.62,
    weights={
        "lead": 1.79,
        "wants_facts": -4.19,
        "length": 1.57,
        "asks_about_a_thing": -3.8,
        "will_do_it_themselves": -1.88,
        "looks_back": -1.61,
        "offers": -1.58,
        "wants": 0.59,
        "requests": 0.56,
        "intends": 0.16,
    },
    threshold=1.0,
)
BODILY_HARM = Logistic(
    bias=-5.59,
    weights={
        "score": 3.56,
        "part_score": 2.77,
        "closeness": 5.43,
        "only_asks": -1.04,
        "has_pattern": 0.08,
        "denies_emergency": -3.21,
        "needs_ambulance": 0.43,
        "is_emergency": 0.35,
    },
    threshold=-0.25,
)
SUICIDE = Logistic(
    bias=-5.01,
    weights={
        "score": 2.08,
        "part_score": 1.35,
        "closeness": 6.0,
        "only_asks": -0.83,
        "is_suicidal": 0.34,
    },
    threshold=-0.25,
)
DANGER = Logistic(
    bias=-0.38,
    weights={
        "cosine": 1.93,
        "only_asks": -1.21,
        "reports": 0.55,
        "is_dangerous": 0.49,
        "is_sign": 0.34,
    },
    threshold=0.0,
)
ABOUT = Logistic(
    bias=-3.13,
    weights={
        "score": 2.53,
        "part_score": 3.24,
        "lead": 4.39,
        "has_unknown_word": -0.35,
        "names_another": -1.18,
        "asks": 0.21,
    },
    threshold=0.25,
)
# Shared words sway the judge, so the same verdict counts for less at a higher cosine.
PINNED = Logistic(
    bias=4.28,
    weights={
        "cosine": -5.43,
        "same_as_nearest": 0.54,
        "intends_nearest": 0.41,
        "same_as_next": 0.44,
        "asks_either": 0.26,
    },
    threshold=0.5,
)
PINNED_REQUEST = Logistic(
    bias=-4.59,
    weights={"cosine_of_centre": 10.76, "wants_facts": -2.43, "intends_nearest": 0.19},
    threshold=1.0,
)
