"""Template tags and shortcodes, replaced by the HTML of whatever text they hold."""

import html
import re

CARD_END = "\n\n</section>\n\n"

# No pattern can run past the next opening mark, so an unclosed tag costs little.
_COMMENT = re.compile(
    r"\{%-?\s*comment\s*-?%\}(?:(?!\{%-?\s*comment).)*?\{%-?\s*endcomment\s*-?%\}"
    r"|\{#\s(?:(?!\{#).)*?#\}|\{/\*(?:(?!\{/\*).)*?\*/\}",
    re.DOTALL,
)
_NAMED = r"(?P<closes>/?)\s*+(?P<name>[\w./-]++)"
_HUGO = re.compile(rf"\{{\{{[<%]\s*+{_NAMED}(?P<rest>(?:(?!\{{\{{).)*?)[>%]\}}\}}", re.DOTALL)
_LIQUID = re.compile(
    r"\{%[-+]?\s*+(?P<closes>(?:end)?)(?P<name>\w++)(?P<rest>(?:(?!\{%).)*?)%\}", re.DOTALL
)
_WORDPRESS = re.compile(
    r"\[(?P<closes>/?)(?P<name>[a-z][a-z\d_-]++)(?P<rest>(?: [^\[\]]*+)?)\](?![(:])"
)
_COMPONENT = re.compile(r"<(?P<closes>/?)(?P<name>[A-Z][a-z]\w++)(?P<rest>(?:\s[^<>]*+)?)/?>")
_VARIABLE = re.compile(r"\{\{[^{}]*+\}\}")
_ATTRIBUTE = re.compile(
    r"""(?<![\w-])([\w-]++)\s?[=:]\s?(?:"([^"]*+)"|'([^']*+)'|[“”]([^“”″]*+))"""
)
_FIRST_ARGUMENT = re.compile(r'\s*"([A-Z][^"]*)"')
_TITLES = ("title", "heading", "header", "question", "summary", "label", "name")
_TEXTS = ("subtitle", "text", "content", "body", "description", "message", "answer", "caption")
_BUTTON = re.compile(r"button|btn|(?:^|[-_])action$", re.IGNORECASE)
_ADMONITION_KINDS = re.compile(r"note|tip|info|warning|caution|important|danger|hint", re.I)


def without_templates(text: str) -> str:
    """Hugo, Liquid, Jinja and WordPress."""
    text = _COMMENT.sub("", text)
    for syntax in (_HUGO, _LIQUID, _WORDPRESS):
        text = _expanded(text, syntax)
    return _VARIABLE.sub("", text)


def without_components(text: str) -> str:
    """MDX, whose components are capitalised tags."""
    return _expanded(text, _COMPONENT)


def is_button(name: str) -> bool:
    return bool(_BUTTON.search(name))


def titled(title: str) -> str:
    """The title of a card; "Note" and its like name no subject."""
    if not title.strip() or _ADMONITION_KINDS.fullmatch(title):
        return ""
    return f'<div class="title">\n\n{title}\n\n</div>\n\n'


def card_start(title: str) -> str:
    return f'\n\n<section class="card">{titled(title)}\n\n'


def readable_attributes(written: str) -> tuple[str, str]:
    """The title among a tag's attributes, and the HTML of the other text meant for people."""
    found = {
        name.lower(): "".join(quoted)
        for name, *quoted in _ATTRIBUTE.findall(html.unescape(written))
    }
    if not found.get("name", "")[:1].isupper():  # An identifier.
        found.pop("name", None)
    title = next((found[name] for name in _TITLES if found.get(name)), "")
    return title, "".join(f"<div>\n\n{found[name]}\n\n</div>" for name in _TEXTS if name in found)


def _expanded(text: str, syntax: re.Pattern[str]) -> str:
    paired = {tag["name"] for tag in syntax.finditer(text) if tag["closes"]}
    endings: dict[str, list[str]] = {name: [] for name in paired}

    def expand(tag: re.Match[str]) -> str:
        name, rest = tag["name"], tag["rest"]
        if syntax is _WORDPRESS and not (name in paired or "=" in rest or "_" in name):
            return tag[0]  # A remark in brackets.
        if tag["closes"]:
            return endings[name].pop() if endings[name] else ""
        has_body = name in paired and not rest.rstrip().endswith("/")
        title, texts = readable_attributes(rest)
        if has_body and not title and (argument := _FIRST_ARGUMENT.match(rest)):
            title = argument[1]
        start, end = "", ""
        if is_button(name):
            start, end = '<a class="button">', "</a>"
        elif title or texts:
            start, end = f"{card_start(title)}{texts}\n\n", CARD_END
        elif has_body and syntax is _WORDPRESS:
            end = " "
        if not has_body:
            return start + end
        endings[name].append(end)
        return start

    return syntax.sub(expand, text)
