"""The log-odds that a turn asks for its candidate task: a logistic model over the signals.

`python -m scripts.fit_intent` fits and prints these weights.
"""

BIAS = -2.7
WEIGHTS = {
    "belongs": -0.68,
    "belongs_elsewhere": -6.25,
    "experience": -0.7,
    "belongs_by_experience": 0.53,
    "part_belongs_by_experience": 0.55,
    "elsewhere_by_experience": 1.27,
    "wants_facts": -2.58,
    "is_look_alike": -1.05,
    "length": 2.38,
    "says_please": 1.68,
    "asks_us": 0.37,
    "asks_about_a_thing": -1.25,
    "will_do_it_themselves": -1.94,
    "looks_back": -2.03,
    "offers": -1.87,
    "entails_label": 0.37,
    "intends_name": 0.22,
    "intends_example": 0.38,
}
