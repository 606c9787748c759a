import pytest

from scathe import Bestiary, FileError
from scathe.game.lab.sheets import creatures_csv

OGRE = {"hp": 59, "about": "Très grand", "durability": 2.5, "resistance": {"fire": 50}, "traits": ["hero", "big"]}


@pytest.fixture
def load(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "m.CSV").write_bytes(text.encode(encoding))
        return Bestiary.load(tmp_path / "m.CSV")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('name,hp,about,durability,resistance.fire,traits,dodge\nogre,59,Très grand,2.5,50,"hero, big",\n', "utf-8"),
        (
            "Monsters;;\r\n;;\r\n NAME ;HP;About;Durability;Resistance.Fire;Traits;\r\n"
            ";;\r\nOgre;59,00;Très grand;2,5;50 %;hero, big;\r\n",
            "utf-8-sig",
        ),
        ('sep=;\nname;hp;about;durability;resist.fire;traits\nogre;+59;Très grand;2,5;50,00%;"hero,big"', "cp1252"),
        (
            "Name\n\thp\tname\tabout\tdurability\tresistance.fire\ttraits\n\t59\togre\tTrès grand\t2.5\t50%\thero, big",
            "utf-16",
        ),
    ],
)
def test_a_sheet_reads_like_the_toml(load, text, encoding):
    assert load(text, encoding) == Bestiary.load().extend({"creatures": {"ogre": OGRE}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,hpp\nogre,1", "row 1, column B (hpp): unknown column 'hpp'"),
        ("name,hp,HP\nogre,1,2", "row 1, column C (HP): this column is there twice"),
        ("name,hp\nogre,1\n\nOgre,2", "row 4, column A (name): ogre is already in row 2"),
        ("name,hp\n,1", "row 2, column A (name): the row has no name"),
        ("name,hp\nogre,1,2", "row 2, column C: '2' is in a column with no heading"),
        ("name,hp\nogre,many", "row 2, column B (hp): "),
        ("name,hp\nogre,50%", "hp is not a percentage"),
        ("name;hp\nogre;1.000", "could be thousands"),
        ("hp,dodge\n1,2", "no header row"),
        *[
            (f"name,hp,damage\nogre,1,{date}", f"row 2, column C (damage): '{date}' is a date")
            for date in ("7-Mar", "Mar-07", "03. Jul", "3/7/2025", "07.03.2025", "2025-03-07", "45723", "3-juil.")
        ],
    ],
)
def test_a_fault_is_named_by_row_and_column(load, text, message):
    with pytest.raises(FileError) as error:
        load(text)
    assert message in str(error.value)


def test_damage_is_not_mistaken_for_a_date(load):
    assert load("name,hp,damage\nogre,1,3 magic")["ogre"].weapon.damage.text == "3 magic"


def test_the_shipped_creatures_read_back_the_same(load):
    assert load(creatures_csv(Bestiary.load(), Bestiary.load())) == Bestiary.load()


def test_so_do_creatures_that_have_lost_fields_or_have_odd_names(load):
    odd = {"hp": 2, "about": '=1;-2, "x"', "armour": ["plate"], "wears": ["plate"], "to_hit": -1, "pack": []}
    book = Bestiary.load().extend(
        {"creatures": {"knight": {"like": "none", "hp": 3}, "=odd": odd, "big": {"like": "troll"}}}
    )
    again = load(creatures_csv(book, book))
    assert again.data == book.data


SHORT = "name,hp\r\n{},5\r\n"
MOSTLY_ENGLISH = (
    "name,hp,damage\r\n" + "".join(f"big brute {n},9,1d6 slashing\r\n" for n in range(200)) + "{},5,1d4\r\n"
)
WESTERN = ["géant", "bête", "naïade", "œil", "kröte", "geißel", "araña", "dragão", "spøgelse", "nazgûl", "dreki ðú"]
OTHERS = {
    "cp1251": ["крыса", "орк", "тролль", "большая крыса"],
    "cp1250": ["żmija łucznik pająk niedźwiedź", "skřet čarodějnice medvěd"],
    "cp1253": ["δράκος"],
    "cp1254": ["yılan sıçan"],
    "cp1255": ["דרקון"],
    "cp932": ["ゴブリン"],
    "cp949": ["고블린"],
    "gbk": ["老鼠"],
}


@pytest.mark.parametrize("sheet", [SHORT, MOSTLY_ENGLISH], ids=["short", "long"])
@pytest.mark.parametrize("name", [*WESTERN, "é", "ogre’s pet"])
def test_excels_western_csv_loads(load, sheet, name):
    assert load(sheet.format(name), "cp1252") == load(sheet.format(name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["rat", "é", "géant", "крыса", "鬼", "🐀"])
def test_unicode_loads_in_any_script(load, encoding, name):
    mark = "\ufeff" if "16" in encoding else ""
    assert name in load(mark + SHORT.format(name), encoding)


@pytest.mark.parametrize("sheet", [SHORT, MOSTLY_ENGLISH], ids=["short", "long"])
@pytest.mark.parametrize(("encoding", "name"), [(page, name) for page, names in OTHERS.items() for name in names])
def test_another_code_page_is_refused_with_advice(load, sheet, encoding, name):
    with pytest.raises(FileError, match="save it as CSV UTF-8"):
        load(sheet.format(name), encoding)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("text", "row"),
    [
        ('name,hp,about\nogre,5,"big\nrat,2,small\n', 2),
        ('name,hp,about\nogre,5,"big\nrat,2,"small"\nbat,1,\n', 2),
        ('name,about,hp\nrat,"two\nlines",2\n\nogre,"big,5', 4),
        ('name,hp,about\nogre,5,"big\n' + "rat,2,small\n" * 20_000, 2),
        ('"Monsters\nname,hp\nogre,5\n', 1),
    ],
    ids=["to the end", "to the next quote", "in the last row", "in a long file", "in the title"],
)
def test_an_unclosed_quote_is_named_by_its_row(load, delimiter, text, row):
    with pytest.raises(FileError, match=f"row {row}: a cell opens a quote"):
        load(text.replace(",", delimiter))


def test_quotes_that_swallow_nothing_are_read(load):
    book = load('name;about;hp\nogre; "big,\n""bad""" ;5\nrat;a 3" tail;2\nbat;"Big" Jim;1\n')
    entries = {"ogre": (5, 'big,\n"bad"'), "rat": (2, 'a 3" tail'), "bat": (1, "Big Jim")}
    creatures = {name: {"hp": hp, "about": about} for name, (hp, about) in entries.items()}
    assert book == Bestiary.load().extend({"creatures": creatures})


@pytest.mark.parametrize(
    ("cell", "damage"),
    [
        ("1,5", "1.5 physical"),
        ("2,00", "2 physical"),
        ("1.2500", "1.25 physical"),
        ("1d6+0,25 fire + 1,5 cold", "1d6+0.25 fire + 1.5 cold"),
        ("1d6 fire, plus 2 cold", "1d6 fire + 2 cold"),
    ],
)
def test_damage_may_have_a_decimal_comma(tmp_path, cell, damage):
    (path := tmp_path / "m.csv").write_text(f"name;hp;damage\nogre;9;{cell}\n")
    assert Bestiary.load(path, rules="action")["ogre"].weapon.damage.text == damage


@pytest.mark.parametrize("cell", ["1.000", "1,000", "1.000 fire", "1d6+1,000 fire"])
def test_damage_that_could_be_thousands_is_refused(load, cell):
    with pytest.raises(FileError, match=r"row 2, column C .* could be thousands or decimals; write 1000 or 1\.0000"):
        load(f"name;hp;damage\nogre;9;{cell}\n")
