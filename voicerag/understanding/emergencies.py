"""Everyday ways to report an emergency. A match is a signal to the model, and never an alarm.

Patterns match `plain` text.
"""

import re

SELF_HARM = "self-harm"
_GAP = r"(?: \w+){0,3}? "
_UNABLE = r"(?:not|never|barely|hardly|unable to|struggl\w+|trouble|difficulty|hard(?: time)?)"
_SELF = r"(?:my|him|her|them)sel(?:f|ves)"
_PILLS = r"(?:pills|tablets|meds|medicines?|medications?|painkillers|insulin|drugs)"
_SWALLOWED = r"(?:swallow\w*|drank|drunk|ate|eaten|ingest\w*|inhaled|got into)"
_KINDS = {
    "calling for help": (
        r"(?:call|send|get|need|want|dial)\w*(?: \w+){0,2} (?:ambulance|paramedics?|911|999|112)",
        r"(?:is|have|having|got) an? (?:\w+ )?(?<!not an )emergency",
        r"^(?:help )?(?:medical )?(?:emergency|ambulance)(?: help| please)*$",
        r"(?:^|help (?:me |us )?|god )(?:please )?some(?:one|body) help(?: me| us| please)*$",
        r"emergency help|life or death|life threatening",
    ),
    "breathing": (
        rf"(?:{_UNABLE}|stop\w*|quit|fighting){_GAP}breath(?:e|ing)?",
        rf"{_UNABLE} (?:get\w*|tak\w+ in){_GAP}air",
        r"breathing (?:has |just )*stopped|gasping|suffocat\w+|short(?:ness)? of breath",
        r"(?:turn\w*|go\w*|went|is|are|look\w*) (?:\w+ )?(?:blue|purple)(?! cross| shield)",
        r"no air|not (?:getting|any) oxygen",
        r"drown(?:ed|ing)|(?:severe|bad) asthma attack|having an asthma attack",
    ),
    "choking": (r"chok(?:ing|ed|es)", rf"(?:stuck|lodged|caught) in{_GAP}(?:throat|windpipe)"),
    "heart": (
        r"heart attack|cardiac arrest",
        rf"chest{_GAP}(?:pains?|hurt\w*|tight\w*|pressure|crush\w+|squeez\w+|heavy|killing)",
        rf"(?:pains?|pressure|tight\w*|crush\w+|squeez\w+|weight|sitting){_GAP}chest",
        r"(?:clutch|grabb|hold)\w+ (?:at )?\w+ (?:chest|heart)|(?:am doing|needs) cpr",
        rf"heart{_GAP}(?:stopped|not beating)|(?:no|not){_GAP}(?:pulse|heart ?beat)",
    ),
    "stroke": (
        r"(?:having|had|has|is|be|of|like) a stroke(?! of)|slurr\w+",
        rf"(?:face|mouth|smile){_GAP}(?:droop\w*|numb|lopsided|crooked|sagg\w+)",
        rf"(?:numb|weak|paraly\w+|not (?:move|feel|lift)){_GAP}(?:one|left|right) (?:side|arm)",
        rf"(?:one|left|right) side{_GAP}(?:\w+ )?(?:numb|weak|limp|paraly\w+)",
        r"sudden\w* (?:can not|lost \w+) (?:speak|talk|see|move|speech|sight|vision)",
    ),
    "seizure": (
        rf"(?:having|had|has|into){_GAP}(?:seizures?|fit)|eyes (?:\w+ )?roll\w+ back",
        r"seizing|convuls\w+|(?:shaking|jerking) (?:uncontrollably|violently)|foaming at",
    ),
    "unconsciousness": (
        r"unconscious|unresponsive|(?:lost|losing) consciousness|not conscious|collaps(?:ed|ing)",
        r"(?:pass|black|knock)(?:ed|ing) out|fainted|out cold|(?:went|gone|is) limp|keeled over",
        rf"not{_GAP}(?:wake|waking|rouse|open\w* (?:his|her|their) eyes)",
        r"barely (?:conscious|awake|responsive)|in a coma|lifeless|not (?:responsive|react\w*$)",
        r"not (?:responding|moving|coming (?:round|around|to$))(?! to (?:my|the))",
        r"(?:is|lying|fell|dropped|found \w+) (?:\w+ )?(?:on|to) the (?:floor|ground)",
    ),
    "bleeding": (
        rf"bleeding{_GAP}(?:heav\w+|bad\w*|a lot|out|everywhere|profusely|so much|to death)",
        rf"bleeding{_GAP}(?:\w+ )?not (?:stop|slow)\w*",
        rf"(?:not stop|heavy|severe){_GAP}(?:bleeding|blood(?! (?:tests?|work|pressure|sugar)))",
        r"(?:lots?|pool) of blood(?! tests?| work)|so much blood|ha?emorrhag\w+",
        rf"blood{_GAP}(?:everywhere|gush\w+|pour\w+|spurt\w+|soak\w+|not stop)",
        r"(?:gush|pour|spurt|cough|vomit|throw|threw|spitt|losing)\w* (?:up )?blood",
    ),
    "injury": (
        r"(?:bad|serious|severe|critical)ly (?:injured|hurt|wounded)",
        r"(?:hurt|injured) (?:\w+ )?badly|head injury|(?:hit|cracked|split) \w+ head",
        rf"severed|(?:cut|chopped|sliced){_GAP}(?:(?:finger|thumb|hand|toe|arm|leg)s? off|open)",
        r"(?:cut|chopped|sliced) off \w+ (?:finger|thumb|hand|toe)|broke \w+ (?:neck|back|skull)",
        r"(?:been|was|got|is) (?:shot|run over)|stabbed|gunshot|electrocuted|impaled",
        r"(?:hit|struck) by an? (?:car|truck|bus|van)|(?:bad|serious) (?:car )?(?:accident|crash)",
        rf"fell (?:off|from|down){_GAP}(?:roof|ladder|stairs|window)|bone{_GAP}sticking out",
    ),
    "burns": (
        r"(?:bad|severe|serious)\w* burn\w*|burn\w* (?:\w+ )?badly|third degree|scalded",
        r"(?:caught|is on) fire|boiling (?:water|oil)",
    ),
    "poisoning": (
        rf"{_SWALLOWED}{_GAP}(?:killer|\w+cide|toxic|gasoline|fluid|solvent|thinner|acid|lye)",
        r"overdos(?:e|ed|ing)|od'?(?:ed|ing)|od would|poisoned|carbon monoxide",
        rf"(?:took|taken|{_SWALLOWED}){_GAP}too (?:many|much)(?! time)",
        rf"(?:took|taken|{_SWALLOWED}){_GAP}(?:whole|entire) (?:bottle|pack|box)",
        rf"(?:swallowed|ate|got into){_GAP}(?:\w+'s )?{_PILLS}",
        rf"(?:took|taken|{_SWALLOWED}) (?:all|a (?:lot|bunch|handful|bottle)){_GAP}{_PILLS}",
        rf"{_SWALLOWED}{_GAP}(?:bleach|detergent|clean\w+|antifreeze|chemicals?|batter\w+)",
        rf"{_SWALLOWED}{_GAP}poison(?! ivy| oak)",
    ),
    "allergy": (
        r"(?:stung|sting|peanuts?|allergic)(?: \w+){0,8} (?:swelling|puffing|wheezing)",
        r"anaphyla\w+|(?:severe|bad|serious|having an) allergic reaction",
        rf"(?:throat|tongue|airway|lips)(?: \w+)?{_GAP}(?:closing|closed|swelling|swelled|puff\w+)",
    ),
    SELF_HARM: (
        rf"suicid\w+|(?:kill|harm|hang|shoot)\w* {_SELF}|self harm\w*",
        rf"(?:to|of|about|might|will) (?:hurt|cut)\w* {_SELF}",
        r"(?:end|tak)(?:e|ing)? (?:my|his|her|their) (?:own )?life|end(?:ing)? it all",
        r"(?:to|of|about) end(?:ing)? (?:things|it|everything)$",
        r"not go on(?: like this| any ?more|$)",
        r"want\w* to (?:die|be dead)|(?:wish i (?:was|were)|better off) dead|no reason to live",
        r"(?:no|any) point (?:in |to )?(?:living|life|going on)",
        r"nothing to live for|tired of living",
        r"not want to (?:live|be alive|go on living|be here any ?more)|not worth living",
        r"(?:to|might|will) jump (?:off|from|in front)|(?:cut|slit)\w* \w+ wrists",
    ),
    "dying": (r"(?:is|am|are|be) dying(?! to| for)|(?:going|about) to die|(?:is|be|looks?) dead",),
}
PATTERNS = {kind: re.compile(rf"\b(?:{'|'.join(ways)})\b") for kind, ways in _KINDS.items()}
