"""What a status, an item or an action does, in sentences that are made from its data.

Each field that is not at its default gives one phrase. The table `descriptions` of the wording has the phrase, under
the key `section.field`, and sets the order. So a new field needs a line there, and no code here.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import floor
from typing import Any

from scathe.components import Action, Damage, Effect, Item, Piece, Resistance, Trigger, Weapon
from scathe.components.damage import split_dice
from scathe.components.expression import OWNER, expression
from scathe.components.filling import is_formula
from scathe.components.numbers import Numbers, filled_in, varying
from scathe.systems.data.codec import defaults_of
from scathe.systems.data.definitions import BodyPart, Status
from scathe.systems.data.entries import StatusEntry
from scathe.systems.log.terms import Terms, nothing_known
from scathe.systems.log.wording import capital
from scathe.systems.log.wording_file import described_fields, has_description

# A field is not told where the rule that reads it is off.
_RULE_OF = {
    "reduction": "reduction",
    "critical_chance": "critical",
    "critical_against": "critical",
    "critical_face": "critical",
    "enhancement": "enhancement",
    "ammunition": "enhancement",
    "might_percent": "might",
    "knockdown": "knockdown",
    "modes": "weapon_modes",
    "sanity": "psionic",
    "conducts": "conduction",
    "metal": "metal",
    "flammability": "ignite",
    "magical": "acid",
}
# Nor are these, where every attack lands.
_OF_THE_ROLL = "to_hit", "dodge", "guard", "advantage", "exposed"
# Their formulas stand among dice, which stay dice.
_DICE = "absorbs", "heal", "heals", "cooldown"
# What the other party is called at each moment. At any other it is the target.
_OTHER_AT = dict.fromkeys(("struck", "dodges", "hurt", "would_fall", "falls"), "party.attacker")
_OTHER_AT |= dict.fromkeys(("turn", "starts", "ends"), "party.giver")


class Describer(Terms):
    """Each public method returns the sentences about one sort of thing."""

    def status(self, status: Status, entry: StatusEntry, *, is_ability: bool) -> list[str]:
        """`entry` is the status's own, or one with what is particular to its holder."""
        time = "" if is_ability else self._time(status, entry)
        does = self.wording.listed(self._while_held(entry, entry))
        opening = self.say("status_does", time=time, does=does) if time and does else self._sentence(does)
        lasts = self.say("status_lasts", time=time) if time and not does else ""
        settings, often = self.rules.settings, self._often(entry.every)
        words = {"often": often, "sound": self.rules.on.sleep}
        if entry.save_ends is not None:
            words["save"] = self.save(self._value(entry, "save_ends"), entry.save_with)
        built_in = self.say(
            f"built_in.{status.name}",
            most=settings.chill.most,
            turns=settings.chill.frozen_turns,
            thaws_to=settings.chill.thaws_to,
            until_out=settings.ignite.until_out,
            wears=self.rules.on.burning_wear and settings.burning_wear.points,
            seconds=settings.burning_wear.seconds,
        )
        facts = self._phrases("ability" if is_ability else "status", entry, **words)
        keepers = [
            self.say("marker", name=self.name(one.name), value=self.joined(self._triggers(one.entry)))
            for one in self.rules.markers.get(status, ())
        ]
        return [opening, *self._triggers(entry), lasts, *facts, built_in, *keepers]

    def modifier(self, numbers: Numbers) -> list[str]:
        return [self._sentence(self.wording.listed(self._while_held(numbers)))]

    def wound(self, part: BodyPart, marks: Sequence[str]) -> list[str]:
        """`marks` has one for each injury that the part already has."""
        does = self.wording.listed(self._while_held(part.entry))
        most = self.rules.settings.wounding.levels
        return [
            self.say("wound" if does else "wound.harmless", name=self.name(part.name), does=does),
            self.say("wound.injuries", value=len(marks), most=most) if marks else "",
            *(self.say(f"wound.{mark}", value=marks.count(mark)) for mark in dict.fromkeys(marks)),
        ]

    def piece(self, piece: Piece) -> list[str]:
        settings, worn = self.rules.settings, replace(self, owner="party.wearer")
        works_as = settings.armour.works_as
        points = min(piece.max_points, settings.armour.most) if works_as == "percent" else piece.max_points
        does = worn._while_held(piece.numbers or Numbers(), resistance=piece.resistance)
        stops_acid = self.rules.on.acid and piece.grade > settings.acid.grade
        words = {"dice": settings.metal.dice, "die": settings.ignite.die, "most": _most_if_worn(piece)}
        return [
            self.say(f"armour.{_condition_of(piece)}", value=piece.points),
            self.say(f"armour.{works_as}", value=points) if points else "",
            worn.say("worn", does=self.wording.listed(does)) if does else "",
            self.say("armour.stops_acid") if stops_acid else "",
            *worn._phrases("piece", piece, **words),
        ]

    def item(self, item: Item) -> list[str]:
        worn = replace(self, owner="party.wearer")
        does = worn._while_held(item.numbers, item) if item.numbers else []
        wielded = item.actions[:1] if item.weapon else ()  # an item's weapon is also its first action
        return [
            *(sentence for action in wielded for sentence in self.action(action)),
            *(sentence for piece in item.pieces for sentence in self.piece(piece)),
            worn.say("worn", does=self.wording.listed(does)) if does else "",
            *worn._triggers(item),
            *worn._phrases("ability", item),
            *self._phrases("item", item),
            *(
                self.say("grants", name=self.name(action.name), value=self.joined(self.action(action)))
                for action in item.actions[len(wielded) :]
            ),
        ]

    def action(self, action: Action) -> list[str]:
        used = replace(self, owner="party.user", other="party.user" if action.aims_at == "self" else "party.target")
        weapon, settings, on = action.weapon, self.rules.settings, self.rules.on
        level, raising = used._value(action, "raises"), settings.resurrection
        seconds = raising.window(level) if isinstance(level, int) else raising.seconds
        words = {"magic": action.magic and on.dying, "wards": on.ward, "raises": on.resurrection}
        sentences = used._phrases("aid", action, hp=raising.hp, seconds=seconds, **words)
        if weapon is not None:
            sentences += used._phrases("damage_of", weapon)
            sentences += used._of_types(weapon.damage) if weapon.damage else ()
            sentences += (used._effect(one, "on_hit" if action.is_attack else "on_use") for one in weapon.effects)
            sentences += (used._effect(one, "on_critical") for one in weapon.criticals)
            knockdown = {"needs": settings.knockdown.stability, "status": self.name(settings.knockdown.status)}
            if action.kind != "aid" or action.aims_at == "self":  # that an aid is for friends goes without saying
                sentences += used._phrases("weapon", weapon, most=_most_if_worn(weapon), **knockdown)
        if action.area:
            sentences.append(self.say(f"area.{action.area.rstrip('0123456789 ')}", value=action.area_size))
        return sentences + used._phrases("action", action)

    def joined(self, sentences: Iterable[str]) -> str:
        return self.wording.listed([capital(one) for one in sentences if one], "space", "space")

    def _sentence(self, phrase: str) -> str:
        return phrase and self.say("sentence", value=phrase)

    def _time(self, status: Status, entry: StatusEntry) -> str:
        if has_description(own := f"time.of.{status.name}"):
            return self.say(own)
        field = "forever" if entry.forever else "turns" if entry.seconds is None else "seconds"
        time = self._value(entry, field)
        return self.say(f"time.{field}", value=self.dice(max(1, time) if type(time) is int else time))

    def _often(self, every: float | None) -> str:
        return self.say("often.turn" if every is None else "often.seconds", value=every)

    def _while_held(
        self, numbers: Numbers, ticking: StatusEntry | Item | None = None, resistance: Resistance | None = None
    ) -> list[str]:
        """What its holder has, is and takes."""
        types = [numbers.absorbs_types] if isinstance(numbers.absorbs_types, str) else numbers.absorbs_types
        bonuses = self._phrases("bonus", numbers, types=self.either([self.name(one) for one in types]))
        phrases = [self.say("bonuses", value=self.wording.listed(bonuses))] if bonuses else []
        phrases += self._phrases("number", numbers)
        if phrases and numbers.only_if:
            phrases = [self.say("only_if", text=self.wording.listed(phrases), value=self.condition(numbers.only_if))]
        if resistance is not None:
            phrases[:0] = self._phrases("number", Numbers(resistance=resistance))
        if ticking is not None and ticking.tick is not None:
            phrases.insert(0, self.say("tick", value=self.damage(ticking.tick), often=self._often(ticking.every)))
        return phrases

    def _of_types(self, damage: Damage) -> Iterator[str]:
        """What its types do besides harm: their rules that are on, and their own effects."""
        settings = self.rules.settings
        figures = {"ignite": settings.ignite.per, "chill": settings.chill.per, "corrosion": settings.corrosion.points}
        figures |= {"polarity": settings.polarity.times, "crush": settings.crush.percent, "acid": settings.acid.grade}
        kinds = list(dict.fromkeys(map(self.rules.damage_type, damage.types)))
        passing = [self.name(one.name) for one in kinds if one.passes_armour and "acid" not in one.rules]
        if passing and any(part.dice.terms or part.dice.plus for part in damage.parts):
            yield self.say("passes_armour", value=self.wording.listed(passing), count=len(passing))
        for kind in kinds:
            trait = self.name(kind.entry.doubled_on)
            words = {"name": self.name(kind.name), "trait": trait, "heals": kind.entry.heals}
            rules = kind.rules - {"crush"} if kind.passes_armour else kind.rules
            for rule in filter(rules.__contains__, kind.entry.rules):
                yield self.say(f"rule.{rule}", value=figures.get(rule), creatures=settings.ignite.creatures, **words)
            yield from (self._effect(one, "on_type", name=words["name"]) for one in kind.entry.effects)

    def _triggers(self, holder: StatusEntry | Item) -> Iterator[str]:
        for trigger in holder.triggers:
            at_moment = replace(self, other=_OTHER_AT.get(trigger.when, "party.target"))
            yield at_moment._effect(trigger, f"when.{trigger.when}", often=self._often(holder.every))

    def _effect(self, effect: Effect, moment: str, **words: object) -> str:
        limits = self._phrases("limit", effect)
        clause = self._clause(effect) or (self.say("spends_charge") if isinstance(effect, Trigger) else "")
        when = self.wording.listed(list(filter(None, (self.say(moment, **words), *limits))), "space", "space")
        return clause and self.say("effect", when=when, value=clause)

    def _clause(self, effect: Effect) -> str:
        """What happens, and to whom, with each thing that has to be so."""
        party = self.say(self.owner if effect.is_on_owner else self.other)
        cells = self.dice(1 if effect.within is None else self._value(effect, "within"))
        who = self.say(f"party.{effect.to}", value=cells) if effect.is_area else party
        if effect.is_area:  # from here on, the other party is each of them
            self, party = replace(self, other="party.each"), self.say("party.each")

        deeds = self.wording.listed(self._phrases("deed", effect, **self._status_words(effect)))
        clauses = self._phrases("act", effect, who=who, named=effect.to != "", times=self.rules.settings.critical.times)
        clauses += [self.say("does", who=who, value=deeds)] if deeds else []
        following = [self._following(one) for one in effect.following]
        text = self.wording.listed(list(filter(None, (self.wording.listed(clauses), *following))), "after", "after")
        if not text:
            return ""
        if effect.save is not False:
            save = self.save(None if effect.save is True else self._value(effect, "save"), effect.save_with)
            text = self.say("saved.first" if following else "saved", text=text, who=party, save=save)
        if effect.chance != 100:
            text = self.say("chance", text=text, value=self.dice(self._value(effect, "chance")))
        conditions = self._phrases("if", effect, who=party)
        conditions += [self.either([self.having(party, name) for name in effect.has])] if effect.has else []
        conditions += (self.having(party, name, has=False) for name in effect.unless)
        if not conditions:
            return text
        return self.say("if.each" if effect.is_area else "if", text=text, value=self.wording.listed(conditions))

    def _following(self, effect: Effect) -> str:
        clause, limits = self._clause(effect), self._phrases("limit", effect)
        return self.wording.listed([clause, *limits], "space", "space") if clause else ""

    def _status_words(self, effect: Effect) -> dict[str, object]:
        """The time and the stacks of the status that an effect gives or cures."""
        stacks = self.dice(self._value(effect, "stacks")) if effect.stacks else ""
        words: dict[str, object] = {"stacks": stacks, "cured": "" if effect.status else stacks}
        words["bleeds"] = self.rules.on.bleeding
        if effect.status:
            status = self.rules.status(effect.status)
            field = "seconds" if effect.seconds else "turns" if effect.turns else ""
            words["adjective"] = self.wording.name(status.name).adjective
            words["time"] = field and self.say(f"time.{field}", value=self.dice(self._value(effect, field)))
        return words

    def _phrases(self, section: str, entry: Any, **words: object) -> list[str]:
        """One for each field that the section tells, unless that field is at its default or these rules ignore it."""
        defaults, found = _defaults(entry), list[str]()
        for field in described_fields(section):
            if field in defaults and getattr(entry, field) != defaults[field] and self._counts(field):
                found += self._field(f"{section}.{field}", entry, field, words)
        return list(filter(None, found))

    def _counts(self, field: str) -> bool:
        if field in _OF_THE_ROLL:
            return self.rules.settings.to_hit.works_as != "always"
        return field not in _RULE_OF or getattr(self.rules.on, _RULE_OF[field])

    def _field(self, key: str, entry: Any, field: str, words: Mapping[str, object]) -> Iterator[str]:
        value, is_text = self._value(entry, field), isinstance(_defaults(entry)[field], str)
        if field == "only_if":
            yield self.say(key, value=self.condition(value), **words)
        elif is_text:
            yield self._phrase(key, value, self.name(self._main_name(field, value)), words)
        elif flag := _only_flag(value):
            # It has just two values, and each is plainer than the formula.
            for is_set in (True, False):
                case = replace(self, known=lambda formula: formula.rounded(_Flag(is_set), 0))  # noqa: B023
                if amount := case._value(entry, field):
                    yield self.say(f"case.{flag}", text=self._phrase(key, amount, amount, words), holds=is_set)
        elif isinstance(value, Resistance):
            yield from self._resistances(key, value, words)
        elif isinstance(value, dict):
            # A bonus to an attribute reads attributes without their bonuses, which `known` has added.
            each = replace(self, known=nothing_known) if field == "attributes" else self
            for name, one in value.items():
                amount = each._amount(one)
                yield self._phrase(key, amount, each._worded(amount), {**words, "name": self.attribute(name)})
        elif field == "joins":
            yield from (self.say(key, name=self.name(kind), value=gain) for kind, gain in value if gain)
        elif value or not is_formula(getattr(entry, field)):
            yield self._phrase(key, value, self._worded(value, field), words)

    def _main_name(self, field: str, name: str) -> str:
        return self.rules.status(name).name if field in ("status", "cure") else name

    def _phrase(self, key: str, value: Any, worded: object, words: Mapping[str, object]) -> str:
        """A longer key serves one value, any negative number, or any formula, where the wording has such a key."""
        if isinstance(value, int | float) and value < 0 and has_description(f"{key}.less"):
            key, worded = f"{key}.less", -value
        elif isinstance(value, str) and value.endswith("%") and has_description(f"{key}.percent"):
            key += ".percent"
        elif has_description(longer := f"{key}.{'formula' if is_formula(value) else value}"):
            key = longer
        return self.say(key, value=worded, **words)

    def _resistances(self, key: str, resistance: Resistance, words: Mapping[str, object]) -> Iterator[str]:
        """One phrase for all the types that share a percentage."""
        by_percent: dict[Any, list[str]] = {}
        for written, amount in resistance.entries:
            percent = self._amount(amount)
            percent = percent if isinstance(percent, str) else min(100, floor(percent))
            name = self.name(self.rules.damage_type(written.removeprefix("intense ")).name)
            if written.startswith("intense ") and self.rules.on.intensity:
                name = self.say("intense.only" if isinstance(percent, int) and percent < 0 else "intense", name=name)
            by_percent.setdefault(percent, []).append(name)
        for percent, names in by_percent.items():
            if percent:
                yield self._phrase(key, percent, self._worded(percent), {**words, "name": self.wording.listed(names)})

    def _worded(self, value: Any, field: str = "") -> object:
        if isinstance(value, str) and field == "damage" and split_dice(value)[1]:
            value = Damage.parse(value)
        if isinstance(value, Damage):
            return self.damage(value)
        if isinstance(value, tuple) or field == "bypassed_by":
            listed = [value] if isinstance(value, str) else value
            names = [self.name(one.name if isinstance(one, Action) else one) for one in listed]
            return self.either(names) if field in ("types", "bypassed_by") else self.wording.listed(names)
        return self.dice(value) if isinstance(value, str) else value

    def _amount(self, value: Any) -> Any:
        """A number, or its formula while that is not known."""
        return self.work_out(expression(value)) if is_formula(value) and self.knows(value) else value

    def _value(self, entry: Any, field: str) -> Any:
        """A field, with a formula that is known worked out as the rules do it."""
        value = getattr(entry, field)
        is_text = isinstance(_defaults(entry)[field], str)
        if is_text or not _is_one_formula(value) or field in _DICE or not self.knows(value):
            return value
        if isinstance(entry, Numbers) and field in varying(entry):
            return filled_in(entry, [field], self.work_out, 1)[field]
        if isinstance(entry, Weapon | Effect) and not is_formula(fitted := getattr(entry.filled(self.work_out), field)):
            return fitted
        number = self.work_out(expression(value))
        return number if field in ("max_hp", "seconds", "cooldown_seconds") else max(0, floor(number))


class _Flag(int):
    """The value of the only name in a formula."""

    def read(self, whose: str, name: str) -> int:
        return int(self)

    has = read


def _is_one_formula(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"\{[^{}]*\}", value) is not None


def _only_flag(value: Any) -> str:
    """Such as "melee", if the value is a formula that reads nothing else."""
    names = expression(value).names if _is_one_formula(value) else set()
    return next((flag for flag in described_fields("case") if names == {(OWNER, flag)}), "")


def _most_if_worn(thing: Piece | Weapon) -> float | None:
    return None if thing.durability == thing.max_durability else thing.max_durability


def _condition_of(piece: Piece) -> str:
    if piece.durability == 0:
        return "destroyed"
    return "whole" if piece.points == piece.max_points else "dented" if piece.points else "broken"


def _defaults(entry: Any) -> dict[str, Any]:
    return defaults_of(entry.__class__)
