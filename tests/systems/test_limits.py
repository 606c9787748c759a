"""Each limit, in a process that has 1 GiB of memory and little time."""

import sys

import pytest

from tests.systems.host import python

CAPPED = r"""
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from scathe import *

def rulebook(text):
    pathlib.Path(sys.argv[1]).write_text(text)
    return Rulebook.load(sys.argv[1])

for case in sys.argv[2:]:
    combat = Combat(seed=1, store=MemoryStore())
    orc = combat.store.create(Health(10**12))
    try:
        eval(case)
        print("accepted")
    except ScatheError as error:
        print(error)
"""
CASES = {
    "combat.hit(orc, '100d100 fire')": "accepted",
    "combat.hit(orc, '10000d10000! cold')": "accepted",
    "Combat(dice=HighestDice(), store=combat.store).hit(orc, '100000000000 fire')": "accepted",
    "combat.hit(orc, '10001d6 fire')": "from 1 to 10,000",
    "combat.hit(orc, '1d10001 fire')": "from 1 to 10,000",
    "combat.hit(orc, '+'.join(['1 fire'] * 65))": "at most 64 parts",
    "combat.hit(orc, '1+' * 10**7 + '1 fire')": "at most 4,000 characters",
    "combat.hit(orc, Damage(10**12 + 1, 'fire'))": "1,000,000,000,000",
    "combat.afflict(orc, 'x' * 10**7)": "at most 100 characters",
    "combat.fall(orc, 10**9)": "from 0 to 50,000",
    "combat.odds(orc, '1d6 fire', hits=10**9)": "from 1 to",
    "combat.advance(seconds=10**10)": "accepted",
    "combat.advance(seconds=10**10 + 1)": "from 0 to 10,000,000,000",
    "combat.afflict(orc, 'bleeding') and combat.advance(seconds=10**10)": "accepted",
    "combat.afflict(orc, 'burning', turns=10**9) and combat.advance(seconds=10**10)": "over 100,000 times",
    "rulebook('#' * (2 * 2**20 + 1))": "limit of 2 MiB",
    "rulebook('a = ' + '[' * 10**6)": "more than 32 deep",
    "rulebook('a.' * 10**6 + 'a = 1')": "more than 32 deep",
    "rulebook('[' + 'a.' * 40 + 'a]')": "more than 32 deep",
    "rulebook('ignite.per = ' + '9' * 10**6)": "not valid TOML",
    "rulebook(''.join(f'[types.t{n}]\\n' for n in range(50_000)))": "over 100,000 settings",
    "rulebook(''.join(f'[types.t{n}]\\ncounts_as=\"u{n}\"\\n' for n in range(300)))": "unknown damage type",
    "combat.load(b' ' * (64 * 2**20 + 1))": "limit of 64 MiB",
    "combat.load(b'[' + b'[],' * 20 * 2**20 + b'0]')": "4,000,000 values",
    "combat.load(b'[' + b'{\"a\":{\"b\":{\"c\":0}}},' * 999_000 + b'0]')": "not a Scathe save",
    "combat.load(b'[' * 10**6)": "damaged",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    printed = python(CAPPED, tmp_path_factory.mktemp("limits") / "rules.toml", *CASES)
    return dict(zip(CASES, printed.splitlines(), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("case", CASES)
def test_a_limit(outcomes, case):
    assert CASES[case] in outcomes[case]
