from datetime import date, datetime

import docx
import pytest

from voicerag.documents.folder import read_folder

MENU = "".join(f'<a href="/{name}/">{name}</a>' for name in ("fees", "visit", "contact", "news"))
PUBLISHED = '<meta property="article:published_time" content="2019-04-02T09:00:00Z">'
MODIFIED = '<meta name="last-modified" content="2012-08-01">'
AS_POST = '<script type="application/ld+json">{"@type": "BlogPosting"}</script>'


def page(head="", body=""):
    return f"<head>{head}</head><nav>{MENU}</nav><main><h1>Title</h1>{body}<p>We row.</p></main>"


def read(tmp_path, pages):
    for name, text in pages.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return read_folder(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "is_post", "day"),
    [
        ("fees.html", page(PUBLISHED + AS_POST), False, None),
        ("news/index.html", page(MODIFIED), False, None),
        ("linked.html", page(MODIFIED), False, None),
        ("flyer.html", page(MODIFIED), False, date(2012, 8, 1)),
        ("uploads/2015/03/form.html", page(), False, date(2015, 3, 1)),
        ("regatta.html", page(PUBLISHED + AS_POST), True, date(2019, 4, 2)),
        ("2018/05/regatta.html", page(), True, date(2018, 5, 1)),
        ("news/regatta.html", page(body="<p>4 January 2016</p>"), True, date(2016, 1, 4)),
        ("regatta.html", page(body="<p>Posted on May 9, 2017</p>"), True, date(2017, 5, 9)),
        ("journal/2019/5/4/regatta.html", page(), True, date(2019, 5, 4)),
        ("post-operative-care.html", page(), False, None),
        ("30-minutes-massage.html", page(), False, None),
        ("category/racing.html", page(), True, None),
    ],
)
def test_menus_and_links_tell_a_standing_page_from_a_post(tmp_path, name, text, is_post, day):
    site = {f"{each}.html": page(body='<a href="linked.html">x</a>') for each in ("fees", "visit")}
    folder = read(tmp_path, site | {"contact.html": page(), name: text})
    (found,) = (each for each in folder.documents if folder.paths[each.id] == tmp_path / name)
    assert (found.is_post, found.date) == (is_post, day)


def test_without_menus_a_page_is_not_old_for_being_made_long_ago(tmp_path):
    folder = read(tmp_path, {"fees.md": "---\ndate: 2015-01-01\n---\n\nA lesson is $9."})
    assert folder.documents[0].date is None


def test_other_languages_are_left_out_and_named(tmp_path, caplog):
    spanish = "## Precios\n\nLa entrada cuesta doce dólares para los adultos.\n\nNiños: $6\n\n"
    english = "## Prices\n\nEntry costs twelve dollars for every adult.\n\n- Penne all'arrabbiata\n"
    folder = read(tmp_path, {"es.md": spanish, "both.md": english + spanish})
    assert [each.id for each in folder.documents] == ["both"]
    assert "Penne" in (blocks := str(folder.documents[0].blocks))
    assert "$6" not in blocks
    assert "in Spanish" in folder.skipped[0].reason
    assert "in Spanish" in folder.readings[tmp_path / "both.md"].contents.omissions[0]
    folder.log_warnings()
    assert not caplog.records


@pytest.mark.parametrize(
    ("language", "body", "kept", "lost"),
    [
        ("en", "<p>Wifi is free.</p><p>El wifi es gratuito para todos.</p>", "Wifi is", "gratuito"),
        ("en", '<p>Pool: $2</p><p lang="es">Piscina: $2</p>', "Pool", "Piscina"),
        (
            "en",
            "<p>Dogs are welcome. Los perros son bienvenidos en la terraza.</p>",
            "Dogs",
            "perros",
        ),
        ("en", "<h1>Menu</h1><p>Saltimbocca alla romana con patate arrosto.</p>", "patate", "?"),
        ("en", "<p>We’ll reply as soon as we can, so do call.</p>", "reply", "?"),
        ("de", "<p>Students get ten percent off every meal</p>", "Students", "?"),
    ],
)
def test_the_english_of_a_mixed_or_mislabelled_page_is_kept(tmp_path, language, body, kept, lost):
    folder = read(tmp_path, {"p.html": f'<html lang="{language}"><body>{body}</body></html>'})
    assert kept in (blocks := str(folder.documents[0].blocks))
    assert lost not in blocks


def test_a_word_file_that_nothing_links_to_is_as_old_as_its_last_saving(tmp_path):
    flyer = docx.Document()
    flyer.add_paragraph("A lesson is $9.")
    flyer.core_properties.modified = datetime(2012, 8, 1)
    flyer.save(tmp_path / "flyer.docx")
    folder = read(tmp_path, {f"{each}.html": page() for each in ("fees", "visit", "contact")})
    assert {each.id: each.date for each in folder.documents}["flyer"] == date(2012, 8, 1)
