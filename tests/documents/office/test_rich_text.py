import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

OPENING = r"""{\rtf1\ansi\ansicpg1252\deff0
{\fonttbl{\f0\fswiss Arial;}{\f1\fcharset2{\*\panose 05}Wingdings;}{\f2\fcharset238 Arial CE;}}
{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}
{\stylesheet{\s0 Normal;}{\s1\b heading 1;}{\s2 toc 1;}}
{\info{\author Ames}}{\*\generator Writer}{\header For the front desk\par}"""
PAYMENT = (ItemList(("Cash",)), Paragraph("Checks: no."))


def read(body):
    return read_contents(f"{OPENING}{body}}}".encode(), ".rtf").blocks


def row(edges, *cells):
    return rf"\trowd{edges}\pard\intbl " + "".join(rf"{cell}\cell " for cell in cells) + r"\row "


def test_headings_lists_and_text_boxes():
    assert read(
        r"\pard\s2 Pool 1\par\pard\s1 Pool\par\pard It is warm."
        r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt No diving.\par}}{\shprslt No diving.}}\par"
        r"{\listtext 1.\tab}\ls1 Pay\par Swim\par\pard Enjoy it."
    ) == (
        Heading(1, "Pool"),
        Paragraph("It is warm."),
        Paragraph("No diving."),
        ItemList(("Pay", "Swim"), ordered=True),
        Paragraph("Enjoy it."),
    )


def test_as_textedit_saves_it():
    data = rb"""{\rtf1{\fonttbl\f0 Helvetica;\f1 Menlo;}
\f0\b Pool\
\b0 It is warm.\
Dive in.}"""
    assert read_contents(data, ".rtf").blocks == (
        Heading(1, "Pool"),
        Paragraph("It is warm."),
        Paragraph("Dive in."),
    )


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"caf\'e9 \'a33", "café £3"),
        (r"{\f2 \'a3\'f3d\'9f}", "Łódź"),
        (r"\u8364\'805 {\uc0\u8364 6} {\uc2\u8364 EU7}", "€5 €6 €7"),
        (r"\u-10174?\u-8265?", "\U00020bb7"),
        ("café £3", "café £3"),
        (r"3\_5\~days \{so\}", "3-5 days {so}"),
        (r"$15{\super 1}", "$15"),
        (r"$15\up6 1\up0 ", "$15"),
        (r"$4\super 99\nosupersub ", "$4.99"),
        (r"\strike $6\strike0 $8", "$8"),
        (r"\striked1 $6\plain $8", "$8"),
        (r"{\v $6}{\deleted $7}{\mvf $9}{\revised $8}", "$8"),
        (r"{\cf2 $6}{\cf1 $8}", "$8"),
        (r"{\highlight1\cf2 $8}", "$8"),
        (r"free{\deleted .\par} for members", "free for members"),
        (r"$8{\annotation Or $6.}{\pict\bin3 }{}}", "$8"),
        (r'{\field{\*\fldinst HYPERLINK "a"}{\fldrslt here}}', "here"),
        (r'4{\field{\*\fldinst SYMBOL 176 \\f "Symbol"}{\fldrslt}}', "4°"),
        (r"{\field{\*\fldinst{\*\formfield{\fftype2\ffres1{\*\ffl open}{\*\ffl shut}}}}}", "shut"),
    ],
)
def test_text_as_it_is_seen(written, text):
    assert read(f"It is {written}.") == (Paragraph(f"It is {text}."),)


@pytest.mark.parametrize(
    ("box", "on", "off"),
    [
        (r"{\f1 %s}", r"\'fe", r"\'a8"),
        (r"{\listtext\f1 %s\tab}", r"\u-3842?", r"\u-3928?"),
        (r"{\field{\*\fldinst{\*\formfield{\fftype1\ffres%d\ffdefres1}}}}", 25, 0),
    ],
)
def test_tick_boxes(box, on, off):
    assert read(rf"{box % on}Cash\par{box % off}Checks\par") == PAYMENT


def test_boxes_saved_without_their_state_are_no_yes():
    box = r"{\field{\*\fldinst { FORMCHECKBOX }}{\fldrslt {}}}"
    assert read(rf"We are open.\par{box}Cash\par{box}Checks") == (Paragraph("We are open."),)


def test_cells_are_placed_by_their_edges():
    body = (
        row(r"\trleft1000\cellx2000\cellx3000", "Adult", "Child")
        + row(r"\cellx1000\cellx2010\clvmgf\cellx3000", "Swim", "$8", "$4")
        + row(r"\cellx1000\cellx2000\clvmrg\cellx3000", "Gym", "$9", "")
        + row(r"\cellx1000\cellx3000", "Sauna", "$12")
    )
    rows = (("Swim", "$8", "$4"), ("Gym", "$9", "$4"), ("Sauna", "$12", "$12"))
    assert read(rf"{body}\pard Pay first.") == (
        Table(("", "Adult", "Child"), rows),
        Paragraph("Pay first."),
    )


def test_a_table_inside_a_table():
    end = r"{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}{\nonesttables\par}"
    inner = rf"\itap2 Cap\nestcell $3\nestcell{end}Fins\nestcell $9\nestcell{end}\pard\intbl "
    assert read(row(r"\cellx5\cellx9", "We sell these.", inner)) == (
        Paragraph("We sell these."),
        Table(("", ""), (("Cap", "$3"), ("Fins", "$9"))),
    )


@pytest.mark.parametrize("data", [b"Plain text.", rb"{\rtf1 It costs $1", rb"{\rtf1" + b"{" * 9999])
def test_what_is_not_whole_is_damaged(data):
    with pytest.raises(Unreadable, match="damaged"):
        read_contents(data, ".rtf")


WORDS = "par pard cell row trowd cellx9 intbl itap3 nestcell nestrow clvmrg clmrg trleft5 b f1 fs0"
TOKENS = [rf"\{word} " for word in WORDS.split()] + [r"{\listtext 1.}", r"\u-10174?", "a", " "]


@settings(max_examples=150, derandomize=True)
@given(*[st.lists(st.sampled_from(TOKENS), max_size=15).map("".join)] * 2)
def test_no_order_of_controls_loses_text(before, after):
    assert "Kept 42." in repr(read(rf"{before}\plain  Kept 42. {after}"))
