"""Everything that a host can do, in any order, under every rulebook.

To run it long, with fresh randomness: SCATHE_SOAK=600 pytest tests/systems/test_machine.py
"""

import copy
import os
import pickle
import random
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial

import esper
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import scathe as s
from examples.steps import Shield, Team, plug_in
from scathe.systems.data.rulebook import BUILT_IN
from tests.systems.characters import cast
from tests.systems.host import STATS, YEAR, Stats, another_world, told

STANDARD = s.Rulebook.load()
AID = [
    ("heal", 20), ("resurrect", 7), ("ward", 2), ("repair",), ("treat",), ("extinguish",), ("take_off", "fur"),
    ("wear", "plate"), ("afflict", "burning"), ("afflict", "drenched"),
]  # fmt: skip
anyone = st.integers(0, 7)
types, statuses = st.sampled_from(list(STANDARD.types)), st.sampled_from([*STANDARD.statuses, *cast.STATUSES])
armours = st.sampled_from(list(STANDARD.settings.armour.kinds))
parts = st.builds(
    s.Damage,
    st.sampled_from([0, 1, 4, 12, 35, "1d6", "2d6!+3"]),
    types | st.tuples(types, types),
    intense=st.booleans(),
)
damages = (
    parts
    | st.builds(lambda a, b: a + b, parts, parts)
    | st.sampled_from(["1d4 poison for 2 turns", "1 water inflicts drenched", "6 psionic check"]).map(s.Damage.parse)
    | st.sampled_from(["{level}d4+{strength} fire", "{other.hp / 2} dark check {9 + brawn}"]).map(s.Damage.parse)
)
extras = st.lists(
    st.sampled_from(["hero", "undead", "object", "negative", "conductor"]).map(s.Traits)
    | st.builds(s.Resistance, st.dictionaries(types, st.sampled_from([-50, 50, 100]), max_size=2))
    | st.builds(s.Weapon, damages, st.just(5), knockdown=st.sampled_from([0, 8]), durability=st.sampled_from([None, 1]))
    | st.sampled_from([
        s.Flammable(20), s.Reflective(50), s.Durability(2), s.Age(20, 40), s.Sanity(2), s.Armour(3), s.Burning(),
        s.Chilled(5), s.Skills(might=3), s.Repairer("fur", "chain", "plate"), Shield(6), Team("red"),
        s.Abilities("thorny", "vampiric"), s.Abilities("regenerating", "wrathful"), s.Immune("burning", "prone"),
        s.Abilities("cornered", "seething", "stout"), s.Attributes(level=3, strength=-1, mana=9, rage=2),
        s.Weapon("1d4", 5, effects=[s.Effect(status="venom", chance=50), s.Effect(damage="1 fire", to="self")]),
    ]),
    max_size=4,
)  # fmt: skip


class Level:
    """A world, its Combat, and what the host knows about it."""

    def __init__(self, world, rules, bound, plugged, seed):
        self.world, self.vitals = world, Stats if bound else s.Health
        self.entities, self.heard, self.dead = [], [], set()
        self.combat = s.Combat(cast.bestiary(rules), seed=seed, health=STATS if bound else None, touching=touching)
        self.combat.install(clock="dt")
        self.combat.subscribe(self.heard.append)
        if plugged:
            plug_in(self.combat)

    def everyone(self):
        return [entity for entity in self.entities if esper.entity_exists(entity)]

    def state(self):
        own = [repr(esper.try_component(entity, kind)) for entity in self.everyone() for kind in (Stats, Shield)]
        return self.combat.save(), own, len(self.heard)


def touching(entity):
    """Those on a team hold hands."""
    return [other for other, _ in esper.get_component(Team)] if esper.has_component(entity, Team) else []


def play_on(combat, entities):
    for step, target in enumerate(entities):
        combat.advance(seconds=3.3)
        if harmable(target):
            combat.attack(entities[step - 1], target)
            for action in list(combat.actions(entities[step - 1]))[-2:]:
                combat.use(entities[step - 1], action, target)
    combat.advance(turns=4)
    # A hit on one who was gone before the save is reported in the first game only.
    lines = told(combat, entities)
    return [line for line in lines if not line[0].endswith("the target is gone.") and "meant for #" not in line[0]]


def harmable(entity):
    return any(esper.has_component(entity, kind) for kind in (s.Health, Stats, s.Durability))


class Host(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.worlds, self.levels = ExitStack(), []

    def teardown(self):
        self.worlds.close()

    @initialize(
        rules=st.sampled_from(BUILT_IN),
        bound=st.booleans(),
        plugged=st.booleans(),
        seed=st.integers(0, 99),
        others=st.lists(extras, max_size=2),
    )
    def begin(self, rules, bound, plugged, seed, others):
        for book in ("standard", rules):
            self.levels.insert(0, Level(self.worlds.enter_context(another_world()), book, bound, plugged, seed))
            for components in (*self.regulars(), *others):
                self.spawn(30, components)
        self.spawn_character(cast.CREATURES[seed % len(cast.CREATURES)])

    def regulars(self):
        """Between them they reach the rules that random components seldom do."""
        armour, smith = self.combat.rules.armour, s.Repairer("fur", "chain")
        return [
            [
                s.Traits("hero"),
                armour("chain", "fur"),
                smith,
                s.Weapon("2d6 slashing", 4),
                s.Defence(8, 4),
                s.Abilities("thorny", "wrathful"),
                Team("red"),
            ],
            [
                armour("fur", durability=1, flammability=20),
                smith,
                s.Weapon("5d6 fire", 4),
                s.Reflective(50),
                s.Abilities("regenerating", "vampiric"),
                Team("blue"),
            ],
            [s.Traits("object", "conductor"), s.Durability(5), s.Flammable(10), Team("green")],
        ]

    @property
    def level(self):
        return self.levels[0]

    @property
    def combat(self):
        return self.level.combat

    def pick(self, place):
        present = [entity for entity in self.level.everyone() if harmable(entity)]
        return present[place % len(present)] if present else self.spawn_one(20, [])

    def spawn_one(self, hp, components):
        self.level.entities.append(esper.create_entity(self.level.vitals(hp, hp), *copy.deepcopy(components)))
        return self.level.entities[-1]

    @rule(hp=st.sampled_from([1, 8, 60]), components=extras)
    def spawn(self, hp, components):
        self.spawn_one(hp, components)

    @rule(name=st.sampled_from(cast.CREATURES))
    def spawn_character(self, name):
        self.level.entities.append(self.combat.spawn(name, *[Stats(1)] * (self.level.vitals is Stats)))

    @rule(whom=anyone, item=st.sampled_from(cast.ITEMS), on=st.booleans())
    def equip(self, whom, item, on):
        self.act(whom, whom, ("equip" if on else "unequip", item))

    @rule(seed=st.integers(0, 10**6))
    def adventure(self, seed):
        """As in `skirmish`, plain chance picks a run of items and actions for one fighter."""
        chance = random.Random(seed)
        who = chance.randrange(8)
        for _ in range(3):
            self.equip(who, chance.choice(cast.ITEMS), chance.random() < 0.8)
            self.combat.learn(self.pick(who), chance.choice(cast.ACTIONS))
            self.use(who, chance.randrange(8), chance.randrange(20), chance.random() < 0.7)

    @rule(who=anyone, whom=anyone, which=st.integers(0, 19), now=st.booleans())
    def use(self, who, whom, which, now):
        who, whom = self.pick(who), self.pick(whom)
        known = [state.entry for state in self.combat.actions(who).values()] or [self.combat.bestiary.action("tonic")]
        action = known[which % len(known)]
        if not now:
            esper.add_component(who, s.Use(action, whom))
            return
        before = self.settled_state(who, whom)
        act = self.combat.use(who, action, whom)
        assert act.explain() or act
        assert act or self.level.state() == before, act.reason

    @rule(whom=anyone, level=st.integers(0, 5), rests=st.booleans())
    def level_up(self, whom, level, rests):
        if not esper.has_component(whom := self.pick(whom), s.Attributes):
            esper.add_component(whom, s.Attributes())
        esper.component_for_entity(whom, s.Attributes).level = level
        if rests:
            self.combat.rest(whom)

    def settled_state(self, *entities):
        for entity in entities:  # a refused act lets it notice one whom the host has raised
            self.combat.take_off(entity, self.combat.rules.piece("fur"))
        return self.level.state()

    @rule(whom=anyone, source=anyone, damage=damages, critical=st.booleans(), spell=st.booleans())
    def hit(self, whom, source, damage, critical, spell):
        hit = self.combat.hit(self.pick(whom), damage, source=self.pick(source), critical=critical, spell=spell)
        assert hit.explain()
        assert hit.dealt == sum(hit.amounts) or not hit

    @rule(who=anyone, whom=anyone, aim=st.sampled_from([None, "head"]), now=st.booleans())
    def attack(self, who, whom, aim, now):
        if now:
            self.combat.attack(self.pick(who), self.pick(whom), aim=aim)
        else:
            esper.add_component(self.pick(who), s.Attack(self.pick(whom), aim=aim))

    @rule(seed=st.integers(0, 10**6))
    def skirmish(self, seed):
        """Hypothesis favours simple draws, so here plain chance picks a run of blows and aid on one fighter."""
        chance = random.Random(seed)
        whom = chance.randrange(8)
        for _ in range(6):
            damage = s.Damage(chance.choice([1, 3, "2d6", 12, 50]), chance.choice(list(STANDARD.types)))
            self.hit(whom, chance.randrange(8), damage, chance.random() < 0.3, chance.random() < 0.5)
            self.attack(chance.randrange(8), whom, None, chance.random() < 0.5)
            self.act(whom, chance.randrange(8), chance.choice(AID))
            if chance.random() < 0.3:
                self.wait(chance.choice([4, 10, 100]), "process", whom)

    @rule(source=anyone, damage=damages)
    def blast(self, source, damage):
        targets = [self.pick(place) for place in range(4)]
        assert [hit.target for hit in self.combat.blast(targets, damage, source=self.pick(source))] == targets

    @rule(whom=anyone, source=anyone, damage=damages)
    def queue(self, whom, source, damage):
        self.combat.queue(self.pick(whom), damage, source=self.pick(source))

    @rule(
        seconds=st.sampled_from([0, 1 / 30, 4, 10, 65, 200]), how=st.sampled_from(["process", "all", "one"]), who=anyone
    )
    def wait(self, seconds, how, who):
        if how == "process":
            esper.process(seconds)
        else:
            self.combat.advance(seconds=seconds, only=[self.pick(who)] if how == "one" else None)
        for kind in (s.Attack, s.Use, s.Damage, s.Queued, s.Incoming):
            assert not [entity for entity, _ in esper.get_component(kind) if esper.entity_exists(entity)]

    @rule()
    def a_year_ends_every_timed_status(self):
        # Bleeding that can never kill would tick for ever, which is past the limit on a wait.
        self.combat.advance(seconds=0)
        for entity in filter(harmable, self.level.everyone()):  # and so would a charm's tick
            self.combat.unequip(entity, "charm")
        for entity, _ in list(esper.get_component(s.Wound)):
            held = [*(esper.try_component(entity, s.Abilities) or ()), *self.combat.statuses(entity)]
            if "regenerating" in held or not harmable(entity):
                esper.remove_component(entity, s.Wound)
        self.combat.advance(seconds=YEAR)
        for entity in self.level.everyone():
            assert set(self.combat.statuses(entity).values()) <= {None}

    @rule(
        whom=anyone,
        source=anyone,
        action=st.one_of(
            st.tuples(st.sampled_from(["heal", "resurrect", "ward", "fall", "wear_down"]), st.sampled_from([1, 7, 30])),
            st.tuples(st.sampled_from(["afflict", "cure"]), statuses),
            st.tuples(st.sampled_from(["wear", "take_off"]), armours),
            st.tuples(st.sampled_from(["treat", "extinguish", "repair"])),
        ),
    )
    def act(self, whom, source, action):
        whom, source, (name, *args) = self.pick(whom), self.pick(source), action
        before = self.settled_state(whom)
        done = getattr(self.combat, name)(whom, *args, source=source)
        if not done and name not in ("extinguish", "fall"):
            assert self.level.state() == before, done.reason

    @rule(whom=anyone, type=types, seconds=st.sampled_from([None, 5, 25]), on=st.booleans())
    def modify(self, whom, type, seconds, on):
        if on:
            self.combat.add_modifier(
                self.pick(whom), "charm", resistance={type: 100}, speed=-30, absorbs=3, seconds=seconds
            )
        else:
            self.combat.remove_modifier(self.pick(whom), "charm")

    @rule(whom=anyone, full=st.booleans())
    def set_hit_points(self, whom, full):
        if vitals := esper.try_component(whom := self.pick(whom), self.level.vitals):
            vitals.hp = vitals.max_hp * full
            self.level.dead -= {whom} if full else set()

    @rule(whom=anyone, how=st.sampled_from(["later", "now", "strip", "clear"]), in_callback=st.booleans())
    def remove(self, whom, how, in_callback):
        level, whom = self.level, self.pick(whom)

        def go(event=None):
            cancel()
            if how == "clear":
                esper.clear_database()
                level.entities.clear()
            elif how != "strip":
                esper.delete_entity(whom, immediate=how == "now")
            elif esper.has_component(whom, level.vitals):
                esper.add_component(whom, Shield(0))
                esper.remove_component(whom, level.vitals)

        cancel = self.combat.subscribe(go)
        self.combat.advance(turns=2) if in_callback else go()
        cancel()
        if not level.entities:
            self.events_are_whole()
            level.dead.clear()

    @rule(in_callback=st.booleans())
    def take_the_stairs(self, in_callback):
        switch = partial(esper.switch_world, self.levels[1].world)
        switch()
        self.levels.reverse()
        before = self.level.state()
        if in_callback:
            esper.switch_world(self.levels[1].world)
            cancel = self.levels[1].combat.subscribe(lambda event: switch())
            esper.process(25)
            cancel()
            switch()
        assert self.level.state() == before

    @rule(who=anyone, whom=anyone, damage=damages)
    def preview(self, who, whom, damage):
        who, whom = self.pick(who), self.pick(whom)
        before = self.level.state()
        for odds in (
            self.combat.odds(whom, damage, hits=2, budget=300),
            self.combat.attack_odds(who, whom, budget=300),
            self.combat.use_odds(who, self.combat.bestiary.action("fangs"), whom, turns=1, budget=300),
        ):
            assert sum(odds.hp_lost.values()) == 1
        assert self.level.state() == before

    @rule(pickled=st.booleans())
    def a_restored_game_has_the_same_future(self, pickled):
        level, entities = self.level, self.level.everyone()
        data = self.combat.save()
        later = pickle.loads(pickle.dumps(self.combat)) if pickled else copy.deepcopy(self.combat)
        held = pickle.loads(pickle.dumps([esper.components_for_entity(entity) for entity in entities]))
        with another_world():
            esper.create_entity()
            own = [[one for one in components if isinstance(one, Stats | Shield | Team)] for components in held]
            into = {old: esper.create_entity(*components) for old, components in zip(entities, own, strict=True)}
            later.load(data, into=into.get)
            expected = play_on(later, list(into.values()))
        assert play_on(self.combat, entities) == expected
        self.count_deaths(level)

    def count_deaths(self, level):
        for event in level.heard:
            assert event.text()
            if isinstance(event, s.Died):
                assert event.target not in level.dead, "Died fires once"
                level.dead.add(event.target)
            elif isinstance(event, s.Resurrected):
                level.dead.discard(event.target)
        level.heard.clear()

    @invariant()
    def events_are_whole(self):
        for level in self.levels:
            assert level.combat.drain() == level.heard
            self.count_deaths(level)

    @invariant()
    def components_are_sound(self):
        for entity in self.level.everyone():
            held = {type(one): one for one in esper.components_for_entity(entity)}
            if vitals := held.get(self.level.vitals):
                assert 0 <= vitals.hp <= vitals.max_hp
            assert not (s.Dead in held and s.Dying in held)
            for piece in held.get(s.Armour, s.Armour()).pieces:
                assert 0 <= piece.points <= piece.max_points
            assert s.Wound not in held or 0 < max(Counter(one.part for one in held[s.Wound].injuries).values()) <= 3
            assert all(held[kind].active for kind in (s.Conditions, s.Modifiers) if kind in held)
            items = held.get(s.Equipment, s.Equipment()).items
            assert len({item.serial for item in items} - {0}) == len(items)
            assert (self.combat.speed(entity) > 0) == self.combat.can_act(entity)


def test_nothing_that_a_host_does_breaks_the_engine():
    soak = float(os.environ.get("SCATHE_SOAK", 0))
    options = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck), "derandomize": not soak}
    # Shrinking a failure takes minutes, so only a long run does it.
    options["phases"] = [Phase.generate, *[Phase.shrink] * bool(soak)]
    end = time.monotonic() + soak
    while True:
        run_state_machine_as_test(Host, settings=settings(max_examples=30, stateful_step_count=40, **options))
        if time.monotonic() >= end:
            break
