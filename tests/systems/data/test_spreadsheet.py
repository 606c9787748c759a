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
