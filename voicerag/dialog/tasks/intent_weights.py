"""The log-odds that a turn asks for its candidate task: a logistic model over the signals.

`python -m scripts.fit_intent` fits and prints these weights.
"""

BIAS = -2.61
WEIGHTS = {
    "belongs": -0.58,
    "belongs_elsewhere": -6.21,
    "experience": -0.66,
    "belongs_by_experience": 0.47,
    "part_belongs_by_experience": 0.5,
    "elsewhere_by_experience": 1.43,
    "wants_facts": -2.55,
    "is_look_alike": -1.02,
    "length": 2.3,
    "says_please": 1.58,
    "asks_us": 0.42,
    "asks_about_a_thing": -1.21,
    "will_do_it_themselves": -1.92,
    "looks_back": -1.97,
    "offers": -1.85,
    "entails_label": 0.36,
    "intends_name": 0.22,
    "intends_example": 0.37,
}
