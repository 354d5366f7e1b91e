import json
import random

import pytest
import yaml

from voicerag.documents.folder import read_folder
from voicerag.documents.listing import BUILD_FILE
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import NotADocument, Unreadable
from voicerag.index.passages import passages_of


@pytest.fixture
def said(tmp_path):
    def passages(text, name="pool.yml"):
        (tmp_path / name).write_text(text)
        (document,) = read_folder(tmp_path).documents
        found = (each for each in passages_of(document) if not each.is_outline)
        return [" > ".join([*each.headings, each.text]) for each in found]

    return passages


def test_values_are_read_as_they_were_typed(said):
    text = "opens_at: 9:30\nsauna: no\ncap: 10.50\nphone: 01174960123\nlift: true\nbar: null"
    assert said(text) == [
        "Pool > Opens at: 9:30. Sauna: no. Cap: 10.50. Phone: 01174960123. Lift: yes."
    ]


def test_json_numbers_are_too(said):
    assert said('{"cap": 10.50, "lift": false}', "pool.json") == ["Pool > Cap: 10.50. Lift: no."]


@pytest.mark.parametrize(("name", "dump"), [("fees.yaml", yaml.dump), ("fees.json", json.dumps)])
def test_records_are_rows_and_their_prose_is_under_their_names(said, name, dump):
    swim = {"id": 1, "name": "Swim", "amount": 4.5, "length_minutes": 45, "image": "swim.png"}
    gym = {"name": "Gym", "amount": 7, "description": "It has **ten** bikes."}
    gym["rules"] = "Wear shoes.\n\nBring a towel."
    assert said(dump({"currency": "GBP", "items": [swim, gym]}), name) == [
        "Fees > Swim: price £4.50, length 45 minutes. Gym: price £7, It has ten bikes.",
        "Fees > Gym > Rules > Wear shoes. Bring a towel.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "monday: 9:30 to 17:00\nsunday: closed",
        "- monday: 9:30 to 17:00\n- sunday: closed",
        "monday: &day {open: 9:30, close: 17:00}\nsunday: {<<: *day, closed: true}",
        "- {day: Monday, opens: 9:30, closes: 17:00}\n- {day: Sunday, open: false}",
        "day: Monday\nhours: 9:30 to 17:00\n---\nday: Sunday\nhours: closed\n---\n",
    ],
)
def test_hours_in_each_usual_shape(said, text):
    assert said(text, "hours.yml") == ["Hours > Monday: 9:30 to 17:00. Sunday: closed."]


def test_a_value_stays_with_what_it_is_about(said):
    text = "north:\n  address: {street: 4 Weir Road, town: Ely}\n  fees: {cap: $3}\nparking: free"
    assert said(text) == [
        "Pool > Parking: free.",
        "Pool > North > Address: 4 Weir Road, Ely.",
        "Pool > North > Fees > Cap: $3.",
    ]


def test_questions_and_answers(said):
    assert said("- q: Is there a sauna?\n  a: Yes.\n- q: And a gym?\n  a: No.") == [
        "Pool > Is there a sauna? > Yes.",
        "Pool > And a gym? > No.",
    ]


@pytest.mark.parametrize(
    ("text", "unsaid", "warning"),
    [
        ("old: {name: Sauna, price: $9, active: false}", "$9", '"Sauna" was left out'),
        ("firm: {name: Firms, value: 0, currency: USD}", "$0", 'price 0 of "Firms"'),
        ("stripe_api_key: sk12", "sk12", '"Stripe api key" was left out'),
        ("towel: $1\ntowel: $2", "$1", '"towel" is given twice'),
    ],
)
def test_what_is_left_out_is_named(text, unsaid, warning):
    contents = read_contents(f"token: $3\n{text}".encode(), ".yml")
    assert "Token: $3" in str(contents.blocks)
    assert unsaid not in str(contents.blocks)
    assert warning in contents.omissions[0]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", '{"name": "site", "description": "A site.", "devDependencies": {}}'),
        (".yml", "title: Pool\nbaseurl: ''"),
        (".yml", "on: push\njobs: {}"),
        (".yml", "main:\n- {title: Home, url: /}\n- {title: Fees, url: fees/}"),
    ],
)
def test_a_file_for_a_program_is_no_document(suffix, text):
    with pytest.raises(NotADocument):
        read_contents(text.encode(), suffix)


def test_build_files_are_known_by_name_too():
    names = ["_config.yml", "package-lock.json", "tsconfig.app.json", "packages.yml", "hours.json"]
    assert [bool(BUILD_FILE.fullmatch(name)) for name in names] == [True, True, True, False, False]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("suffix", "text", "reason"),
    [
        (".yml", "cap: $3\nnote: open: daily", "line 2 is not valid YAML"),
        (".yml", "cap: $3\nnote: \x07", "line 2 has a control character"),
        (".json", '{"cap": 3,\n fins: 4}', "line 2 is not valid JSON"),
        (".yml", BOMB, "aliases repeat too much"),
        (".yml", "a: &a [*a]", "nested too deeply"),
        (".json", "[" * 100_000, "nested too deeply"),
        (".json", " " * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(suffix, text, reason):
    with pytest.raises(Unreadable, match=reason):
        read_contents(text.encode(), suffix)


def test_a_tag_runs_no_code(tmp_path):
    made = tmp_path / "made"
    read_contents(f"cap: $3\nrun: !!python/object/apply:os.mkdir ['{made}']".encode(), ".yml")
    assert not made.exists()


def test_no_value_of_any_tree_is_lost():
    chance = random.Random(3)
    keys = ["name", "title", "price", "notes", "monday", "north", "items", "day", "adult", "hours"]

    def tree(depth, leaves):
        kind = chance.choice("sld" if depth else "s")
        if kind == "s":
            leaves.append(f"v{len(leaves)}x")
            return chance.choice(["{}", "It is {} on all days."]).format(leaves[-1])
        parts = [tree(depth - 1, leaves) for _ in range(chance.randint(1, 3))]
        return parts if kind == "l" else dict(zip(chance.sample(keys, 3), parts, strict=False))

    for _ in range(500):
        leaves = []
        text = json.dumps(tree(4, leaves))
        read = str(read_contents(text.encode(), ".json").blocks)
        assert [leaf for leaf in leaves if leaf not in read] == [], text


def test_json_numbers_as_programs_write_them_read_as_typed_ones(said):
    form = '{{"price": {}, "currency": "USD", "duration_minutes": {}}}'
    assert said(form.format("3.05E+01", "15.0"), "a.json") == said(form.format(30.5, 15), "a.json")


def test_a_record_named_by_a_list_of_days(said):
    hours = "- {days: [Mon, 'https://schema.org/Tuesday'], open: '9:00', close: '17:00'}"
    assert said(hours) == ["Pool > Mon, Tuesday: 9:00 to 17:00."]
