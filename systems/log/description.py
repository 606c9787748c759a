"""What a status, a wound, a piece of gear or an effect does, in sentences that are made from its data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scathe.components import Action, Damage, Effect, Item, Piece, Resistance, Trigger, Weapon
from scathe.components.numbers import Numbers
from scathe.systems.data.definitions import BodyPart, Status
from scathe.systems.data.entries import StatusEntry
from scathe.systems.log.phrases import Phrases
from scathe.systems.log.wording import capital
from scathe.systems.log.wording_file import has_description

# What the other party is called at each moment. At any other it is the target.
_OTHER_AT = dict.fromkeys(("struck", "dodges", "hurt", "would_fall", "falls"), "party.attacker")
_OTHER_AT |= dict.fromkeys(("turn", "starts", "ends"), "party.giver")


class Describer(Phrases):
    """Each public method returns the sentences about one sort of thing."""

    def status(self, status: Status, entry: StatusEntry, *, is_ability: bool) -> list[str]:
        """`entry` is the status's own, or one with what is particular to its holder."""
        time = "" if is_ability else self._time(status, entry)
        does = self.wording.listed(self._while_held(entry, entry))
        opening = self.say("status_does", time=time, does=does) if time and does else self._sentence(does)
        lasts = self.say("status_lasts", time=time) if time and not does else ""
        settings, often = self.rules.settings, self._often(entry.every)
        words = {"often": often, "sound": self.rules.on.sleep}
        words["resists"] = bool(entry.resistance) and not entry.separate
        if entry.save_ends is not None:
            words["save"] = self.save(self.value(entry, "save_ends"), entry.save_with)
        built_in = self.say(
            f"built_in.{status.name}",
            most=settings.chill.most,
            turns=settings.chill.frozen_turns,
            thaws_to=settings.chill.thaws_to,
            until_out=settings.ignite.until_out,
            wears=self.rules.on.burning_wear and settings.burning_wear.points,
            seconds=settings.burning_wear.seconds,
        )
        facts = self.phrases("ability" if is_ability else "status", entry, **words)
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
            *worn.phrases("piece", piece, **words),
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
            *worn.phrases("ability", item),
            *self.phrases("item", item),
            *(
                self.say("grants", name=self.name(action.name), value=self.joined(self.action(action)))
                for action in item.actions[len(wielded) :]
            ),
        ]

    def action(self, action: Action) -> list[str]:
        used = replace(self, owner="party.user", other="party.user" if action.aims_at == "self" else "party.target")
        weapon, settings, on = action.weapon, self.rules.settings, self.rules.on
        level, raising = used.value(action, "raises"), settings.resurrection
        seconds = raising.window(level) if isinstance(level, int) else raising.seconds
        words = {"magic": action.magic and on.dying, "wards": on.ward, "raises": on.resurrection}
        sentences = used.phrases("aid", action, hp=raising.hp, seconds=seconds, **words)
        if weapon is not None:
            sentences += used.phrases("damage_of", weapon)
            sentences += used._of_types(weapon.damage) if weapon.damage else ()
            moment, harms = "on_hit" if action.is_attack else "on_use", _harms(weapon.damage)
            sentences += (used._effect(one, moment, harms=harms) for one in weapon.effects)
            sentences += (used._effect(one, "on_critical") for one in weapon.criticals)
            knockdown = {"needs": settings.knockdown.stability, "status": self.name(settings.knockdown.status)}
            if action.kind != "aid" or action.aims_at == "self":  # that an aid is for friends goes without saying
                sentences += used.phrases("weapon", weapon, most=_most_if_worn(weapon), **knockdown)
        if action.area:
            sentences.append(self.say(f"area.{action.area.rstrip('0123456789 ')}", value=action.area_size))
        return sentences + used.phrases("action", action)

    def joined(self, sentences: Iterable[str]) -> str:
        return self.joined_by("space", map(capital, sentences))

    def _sentence(self, phrase: str) -> str:
        return phrase and self.say("sentence", value=phrase)

    def _time(self, status: Status, entry: StatusEntry) -> str:
        if has_description(own := f"time.of.{status.name}"):
            return self.say(own)
        field = "forever" if entry.forever else "turns" if entry.seconds is None else "seconds"
        time = self.value(entry, field)
        return self.say(f"time.{field}", value=self.dice(max(1, time) if type(time) is int else time))

    def _often(self, every: float | None) -> str:
        return self.say("often.turn" if every is None else "often.seconds", value=every)

    def _while_held(
        self, numbers: Numbers, ticking: StatusEntry | Item | None = None, resistance: Resistance | None = None
    ) -> list[str]:
        """What its holder has, is and takes."""
        types = [numbers.absorbs_types] if isinstance(numbers.absorbs_types, str) else numbers.absorbs_types
        bonuses = self.phrases("bonus", numbers, types=self.either([self.name(one) for one in types]))
        phrases = [self.say("bonuses", value=self.wording.listed(bonuses))] if bonuses else []
        phrases += self.phrases("number", numbers)
        always = [] if resistance is None else self.phrases("number", Numbers(resistance=resistance))
        if ticking is not None and ticking.tick is not None:
            tick = replace(self, is_tick=True).damage(ticking.tick)
            always.append(self.say("tick", value=tick, often=self._often(ticking.every)))
        if phrases and numbers.only_if:
            key = "only_if.after_others" if always else "only_if"
            phrases = [self.say(key, text=self.wording.listed(phrases), value=self.condition(numbers.only_if))]
        return always + phrases

    def _of_types(self, damage: Damage) -> Iterator[str]:
        """What its types do besides harm: their rules that are on, and their own effects."""
        settings = self.rules.settings
        figures = {"ignite": settings.ignite.per, "chill": settings.chill.per, "corrosion": settings.corrosion.points}
        figures |= {"polarity": settings.polarity.times, "crush": settings.crush.percent, "acid": settings.acid.grade}
        kinds = list(dict.fromkeys(map(self.rules.damage_type, damage.types)))
        passing = [self.name(one.name) for one in kinds if one.passes_armour and "acid" not in one.rules]
        if passing and _harms(damage):
            yield self.say("passes_armour", value=self.wording.listed(passing), count=len(passing))
        for kind in kinds:
            trait = self.name(kind.entry.doubled_on)
            words = {"name": self.name(kind.name), "trait": trait}
            rules = kind.rules - {"crush"} if kind.passes_armour else kind.rules
            for rule in filter(rules.__contains__, kind.entry.rules):
                yield self.say(f"rule.{rule}", value=figures.get(rule), creatures=settings.ignite.creatures, **words)
            yield from (self._effect(one, "on_type", name=words["name"]) for one in kind.entry.effects)

    def _triggers(self, holder: StatusEntry | Item) -> Iterator[str]:
        for trigger in holder.triggers:
            at_moment = replace(self, other=_OTHER_AT.get(trigger.when, "party.target"), is_tick=trigger.when == "turn")
            yield at_moment._effect(trigger, f"when.{trigger.when}", often=self._often(holder.every))

    def _effect(self, effect: Effect, moment: str, **words: object) -> str:
        limits = self.phrases("limit", effect)
        clause = self._clause(effect)
        if not clause and isinstance(effect, Trigger):
            clause = self._qualified(effect, self.say("spends_charge"), self.say(self.owner))
        when = self.joined_by("space", [self.say(moment, **words), *limits])
        return clause and self.say("effect", when=when, value=clause)

    def _clause(self, effect: Effect) -> str:
        """What happens, and to whom, with all that it depends on."""
        if not effect.is_area:
            party = self.say(self.owner if effect.is_on_owner else self.other)
            return self._qualified(effect, self._deeds(effect, party), party)
        cells = self.dice(1 if effect.within is None else self.value(effect, "within"))
        everyone = self.say(f"party.{effect.to}", value=cells)
        each = replace(self, other="party.each", is_tick=False)
        is_simple = not (effect.then or effect.condition or effect.only_if or effect.on != "any")
        who = everyone if is_simple else self.say("party.each")
        text = each._qualified(effect, each._deeds(effect, who), who)
        return text if is_simple or not text else self.say("for_each", who=everyone, text=text)

    def _deeds(self, effect: Effect, who: str) -> str:
        """Its own, and then those that follow it."""
        clauses = self.phrases("act", effect, who=who, named=effect.to != "", times=self.rules.settings.critical.times)
        if deeds := self.phrases("deed", effect, **self._status_words(effect)):
            clauses.append(self.say("does", who=who, value=self.wording.listed(deeds)))
        return self.joined_by("after", [self.wording.listed(clauses), *map(self._following, effect.following)])

    def _qualified(self, effect: Effect, text: str, who: str) -> str:
        """With its save, its chance and its conditions, each around the one before."""
        if not text:
            return ""
        if effect.save is not False:
            save = self.save(None if effect.save is True else self.value(effect, "save"), effect.save_with)
            text = self.say("saved.first" if effect.then else "saved", text=text, who=who, save=save)
        if effect.chance != 100:
            text = self.say("chance", text=text, value=self.dice(self.value(effect, "chance")))
        conditions = self.phrases("if", effect, who=who)
        conditions += [self.either([self.having(who, name) for name in effect.has])] if effect.has else []
        conditions += (self.having(who, name, has=False) for name in effect.unless)
        if conditions:
            text = self.say("if", text=text, value=self.wording.listed(conditions))
        return text

    def _following(self, effect: Effect) -> str:
        clause, limits = self._clause(effect), self.phrases("limit", effect)
        return clause and self.joined_by("space", [clause, *limits])

    def _status_words(self, effect: Effect) -> dict[str, object]:
        """The time and the stacks of the status that an effect gives or cures."""
        stacks = self.dice(self.value(effect, "stacks")) if effect.stacks else ""
        words: dict[str, object] = {"stacks": stacks, "cured": "" if effect.status else stacks}
        words["bleeds"] = self.rules.on.bleeding
        if effect.status:
            field = "seconds" if effect.seconds else "turns" if effect.turns else ""
            words["time"] = field and self.say(f"time.{field}", value=self.dice(self.value(effect, field)))
        return words


def _harms(damage: Damage | None) -> bool:
    return damage is not None and any(part.dice.terms or part.dice.plus for part in damage.parts)


def _most_if_worn(thing: Piece | Weapon) -> float | None:
    return None if thing.durability == thing.max_durability else thing.max_durability


def _condition_of(piece: Piece) -> str:
    if piece.durability == 0:
        return "destroyed"
    return "whole" if piece.points == piece.max_points else "dented" if piece.points else "broken"
