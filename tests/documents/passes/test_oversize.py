import pytest

from voicerag.documents.document import Document
from voicerag.documents.readers import read_contents
from voicerag.index.passages import passages_of

WORD = "aB3" * 17_000


@pytest.mark.parametrize(
    ("suffix", "form"),
    [
        (".txt", "The logo is {} and blue."),
        (".md", "# Logo {}\n\nIt is blue."),
        (".html", "<ul><li>Logo {}<li>It is blue.</ul>"),
        (".csv", "Name,Data,Colour\nLogo,{},blue\n"),
    ],
)
def test_an_endless_word_is_left_out_and_named(suffix, form):
    contents = read_contents(form.format(WORD).encode(), suffix)
    assert "blue" in str(contents.blocks)
    assert "aB3" not in str(contents.blocks)
    assert '"aB3aB3aB3aB3aB3aB3aB..." (51,000 characters)' in contents.omissions[0]


@pytest.mark.parametrize(
    "text",
    [
        "word " * 5000,
        f"{WORD[:76]}\n" * 300,
        f"# {'word ' * 5000}\n\nIt is warm.",
        f"{'Word ' * 2000}:\n\n" + "- one two three\n" * 200,
        f"{WORD[:150].title()}. " * 200,
    ],
    ids=["no stops", "wrapped code", "heading", "lead-in", "long words"],
)
def test_no_text_makes_a_long_passage_and_none_of_it_is_lost(text):
    passages = passages_of(Document("pool", read_contents(text.encode(), ".md").blocks))
    assert max(len(passage.text + "".join(passage.headings)) for passage in passages) < 2500
    kept = "".join(sentence.text for passage in passages for sentence in passage.sentences)
    assert sum(map(str.isalnum, kept)) == sum(map(str.isalnum, text))
