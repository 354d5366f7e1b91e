import pytest

from tests.indexes import index_of, select

NORTHGATE = "The Northgate branch is open on Sunday from 9 a.m.\n\n"
LATER = "The Mill Road branch is open on Sunday from 10 a.m."


def options(query, text):
    return select(query, index_of(a=text)).options


@pytest.mark.parametrize("other", [LATER, f"The Mill Road branch is closed on Sunday.\n\n{LATER}"])
def test_sites_with_different_hours_are_asked_about(other):
    assert options("Are you open on Sunday?", NORTHGATE + other) == ("Mill Road", "Northgate")


def test_sites_that_agree_are_not_asked_about():
    assert options("Are you open on Sunday?", NORTHGATE + LATER.replace("10", "9")) == ()


@pytest.mark.parametrize("query", ["Is Northgate open on Sunday?", "Which branch opens on Sunday?"])
def test_a_site_that_was_named_or_asked_for_is_not_asked_about(query):
    assert options(query, NORTHGATE + LATER) == ()
