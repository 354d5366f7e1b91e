"""Counts once what a site repeats on its pages: header, footer, sidebars and calls to action."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from voicerag.documents.declared import as_blocks, standing_details
from voicerag.documents.document import Block, Heading
from voicerag.documents.lines import plain
from voicerag.documents.readers import DATA_READERS, READERS, Contents

# Fewer pages than this may well share real content.
_FEWEST_REPEATS = 4
_CONTACT = re.compile(r"contact|find[-_ ]?us|get[-_ ]?in[-_ ]?touch", re.IGNORECASE)
_HOME = re.compile(r"_?index|home(?:[-_ ]?page)?|default", re.IGNORECASE)


def without_repeats(read: Mapping[Path, Contents]) -> dict[Path, tuple[Block, ...]]:
    """The blocks of each file. What repeats stays on the page where a person would look for it."""
    pages = sorted((path for path in read if read[path].site is not None), key=_preference)
    counts = Counter(block for path in pages for block in set(read[path].blocks))
    repeated = {block for block, n in counts.items() if n >= _FEWEST_REPEATS and 2 * n > len(pages)}
    in_titles = Counter(part for path in pages for part in set(read[path].titles))
    site_names = {part for part, count in in_titles.items() if 2 * count > max(len(pages), 2)}
    result = {path: _under_file_name(path, contents.blocks) for path, contents in read.items()}
    kept: set[Block] = set()
    given: set[Block] = set()
    for path in pages:
        own = _trimmed(_retitled(path, read[path], site_names), kept)
        kept.update(repeated.intersection(own))
        site = read[path].site or ()
        result[path] = (*own, *_not_yet_given(site, given, set(own)))
        given.update(site)
    details = {each: path for each, path in standing_details(read).items() if each.kind != "name"}
    owners = {detail.owner for detail in details}
    for detail, path in details.items():
        result[path] += as_blocks(detail, is_one_of_several=len(owners) > 1)
    return result


def _under_file_name(path: Path, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """Only its name says that the times in `hours.yml` are opening hours."""
    if READERS.get(path.suffix.lower()) not in DATA_READERS:
        return blocks
    name = _name_of(path)
    headings = (block for block in blocks if isinstance(block, Heading) and block.level == 1)
    title = blocks[0].text if isinstance(blocks[0], Heading) and len(set(headings)) == 1 else ""
    if name.lower().rstrip("s") in title.lower():
        return blocks
    lowered = (Heading(b.level + 1, b.text) if isinstance(b, Heading) else b for b in blocks)
    return (Heading(1, name), *lowered)


def _name_of(path: Path) -> str:
    return plain(re.sub(r"[-_]", " ", path.stem)).capitalize()


def _preference(path: Path) -> tuple[bool, bool, int, int, Path]:
    is_index = bool(_HOME.fullmatch(path.stem))
    name = f"{path.parent.name} {path.stem}" if is_index else path.stem
    is_contact = bool(_CONTACT.search(name))
    # "contact" comes before "contact-lenses".
    return not is_contact, not is_index, len(path.parts), len(name) * is_contact, path


def _retitled(path: Path, page: Contents, site_names: set[str]) -> Sequence[Block]:
    """Only the other pages tell which part of a `<title>` is the site's name."""
    first, *rest = page.blocks
    own = [part for part in page.titles if part not in site_names]
    if not own and not _HOME.fullmatch(path.stem):
        own = [_name_of(path)]
    if not own or not isinstance(first, Heading) or first.text not in site_names:
        return page.blocks
    return [Heading(1, own[0]) if block == first else block for block in (first, *rest)]


def _trimmed(blocks: Sequence[Block], kept: set[Block]) -> Sequence[Block]:
    """A template surrounds a page, so what repeats amid the page's own text stays."""
    own = [at for at, block in enumerate(blocks) if not isinstance(block, Heading)]
    own = [at for at in own if blocks[at] not in kept]
    if not own or not kept:
        return blocks
    opening = [block for block in blocks[: own[0]] if isinstance(block, Heading)]
    return [*opening, *blocks[own[0] : own[-1] + 1]]


def _not_yet_given(site: Sequence[Block], given: set[Block], own: set[Block]) -> Iterator[Block]:
    heading: list[Block] = []
    for block in site:
        if isinstance(block, Heading):
            heading = [block]
        elif block not in given and block not in own:
            own.add(block)  # The header and the footer often say the same.
            yield from (*heading, block)
            heading = []
