"""A creature's hit points are worked out before it is an entity, and must be what the engine would make of them."""

from random import Random

import pytest

from scathe import Bestiary, Combat, Grown, Health, MemoryStore

FORMULAS = ["{level}", "{vigour * 2}", "{might + other.level}", "{3 * has('tough') + has('band')}", "{giver.level}", 2]
CONDITIONS = ["", "level > 2", "has('undead')", "vigour >= 4", "other.has('tough')"]


@pytest.mark.parametrize("seed", range(25))
def test_a_creature_is_made_as_the_engine_would_grow_it(seed):
    draw = Random(seed).choice

    def numbers():
        bonuses = {draw(["level", "vigour"]): draw(FORMULAS)}
        return {"max_hp": draw(FORMULAS), "attributes": bonuses, "only_if": draw(CONDITIONS)}

    beast = {"hp": "{vigour + 9}", "might": 1, "traits": draw([[], ["undead"]]), "attributes": draw([{}, {"level": 3}])}
    tables = {
        "attributes": {"level": 1, "vigour": "{level + 1}"},
        "statuses": {"tough": numbers()},
        "items": {"band": {"slot": "ring", **numbers()}},
        "suits": {"hide": {"kind": "fur", "points": draw([0, 1]), **numbers()}},
        "creatures": {"beast": beast | {"abilities": ["tough"], "equipment": ["band"], "armour": "hide"}},
    }
    combat = Combat(Bestiary.load(tables, shipped=False), store=MemoryStore())
    made = combat.store.create(*combat.bestiary["beast"].components())
    natural, most = combat.attribute(made, "vigour") + 9, combat.store.get(made, Health).max_hp
    assert most - getattr(combat.store.get(made, Grown), "max_hp", 0) == natural

    bare = combat.store.create(Health(natural), *forgetful(combat.bestiary["beast"].components()))
    combat.add_modifier(bare, "nudge", to_hit=1)  # any change makes the engine bring the maximum in line
    assert combat.store.get(bare, Health).max_hp == most


def forgetful(components):
    """Without their hit points, or any memory of what each thing added to them."""
    for component in components:
        for held in getattr(component, "contents", ()):
            timer = getattr(held, "timer", None) or getattr(held, "numbers", held)
            timer.grown = None
        if not isinstance(component, Health | Grown):
            yield component
