import pytest

from voicerag.documents.country_clues import propose_country


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("Salem, OR 97301. Call (503) 555-0142. A visit is $20.", "US"),
        ("London SW1A 1AA. Call 020 7946 0018.", "GB"),
        ("A visit is £20. Write to desk@example.org.uk.", "GB"),
        ("Ottawa K1A 0B1. Call 613-555-0142. A visit is $20.", "CA"),
        ("Sydney NSW 2000. Call (02) 5550 1234. A visit is $20.", "AU"),
        ("Call +33 1 23 45 67 89, or see www.example.fr. A visit is €20.", "FR"),
        ("A visit is $20. See www.example.io and https://example.co.", None),
        ("Some prices are £5 and £6; others are NZ$5 and NZ$6.", None),
        ("", None),
    ],
)
def test_the_country_that_the_clues_agree_on(text, country):
    assert propose_country([text]) == country


def test_a_footer_on_every_page_counts_once():
    pages = ["Made by www.example.de"] * 9 + ["London SW1A 1AA. A visit is £20."]
    assert propose_country(pages) == "GB"
