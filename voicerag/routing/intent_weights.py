"""The log-odds that a turn asks for its candidate task: a logistic model over the features.

`python -m scripts.fit_intent` fits and prints these weights.
"""

BIAS = -2.86
WEIGHTS = {
    "score": -0.05,
    "rival_score": -5.59,
    "support": -0.21,
    "score_by_support": 0.14,
    "part_score_by_support": 0.17,
    "rival_score_by_support": 0.33,
    "lead_by_support": 0.11,
    "wants_facts": -2.56,
    "is_look_alike": -1.18,
    "length": 2.3,
    "says_please": 1.33,
    "asks_us": 0.34,
    "asks_about_a_thing": -1.25,
    "will_do_it_themselves": -1.89,
    "looks_back": -2.07,
    "offers": -1.99,
    "entails_label": 0.4,
    "intends_name": 0.24,
    "intends_example": 0.37,
}
