"""Finding what a name stands for, as one fighter has it, so that it can be described."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import partial
from typing import Any, Literal, get_args

from msgspec.structs import replace

from scathe.components import (
    Abilities,
    Action,
    Armour,
    Damage,
    Equipment,
    Item,
    Modifiers,
    Piece,
    ScatheError,
    Skills,
    Weapon,
    Wound,
)
from scathe.components.decimals import Amount
from scathe.components.errors import shown
from scathe.components.expression import GIVER, MOMENT_NAMES, OWNER, Expression
from scathe.components.filling import is_formula
from scathe.components.names import choose, tidy, unknown
from scathe.components.statuses import MICROS
from scathe.components.weapon import MISSILES, MUSCLE
from scathe.systems.actions.readiness import weapon_of
from scathe.systems.attack.weapons import damage_of
from scathe.systems.core.binding import OWN_HEALTH
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Dice
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import known_actions, listed
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.definitions import Status
from scathe.systems.data.making import ACTION_TABLES, ITEM_TABLES, action_of, item_of, piece
from scathe.systems.log.description import Describer
from scathe.systems.log.wording import ENGLISH, as_wording
from scathe.systems.log.wording import Wording as Wording
from scathe.systems.steps import Steps

Kind = Literal["status", "ability", "item", "suit", "weapon", "spell", "aid", "routine", "wound", "modifier"]
Described = str | Item | Action | Piece
# A thing that goes by the name, by its kind. It is described only if it is chosen.
_Found = tuple[str, Callable[[], list[str]]]


@dataclass(frozen=True)
class Subject:
    """The fighter whose things are described. With no entity, they are as the data has them."""

    ctx: Context
    bestiary: Bestiary
    entity: int | None = None
    wording: Wording = ENGLISH

    @classmethod
    def no_one(cls, bestiary: Bestiary) -> "Subject":
        rules = bestiary.rules
        return cls(Context(rules, Steps(rules), MemoryStore(), Dice(), OWN_HEALTH, None, MICROS), bestiary)

    def describe(self, what: Described, kind: Kind | None, wording: Wording | None) -> str:
        worded = changed(self, wording=as_wording(wording))
        if isinstance(what, str):
            sentences = worded._named(tidy(what), None if kind is None else choose("kind", kind, get_args(Kind)))
        elif isinstance(what, Item | Action | Piece):
            self.ctx.rules.check_names(what)
            sentences = worded._thing(what)
        else:
            raise ScatheError(f"describe takes a name, an Item, an Action or a Piece, not {shown(what)}")
        return worded._knowing().joined(sentences) or worded.wording.description("nothing")

    def _named(self, name: str, kind: str | None) -> list[str]:
        """What the fighter has comes first, then the user's own gear, then statuses, and then our gear."""
        for found in (self._held(name), self._listed(name)):
            for its_kind, sentences in found:
                if kind in (None, its_kind):
                    return sentences()
        data, rules = self.bestiary.data, self.ctx.rules
        tables = [getattr(data, table) for table in (*ACTION_TABLES, *ITEM_TABLES)]
        names = {one for table in (*tables, rules.statuses, rules.all_parts) for one in table}
        raise unknown(kind or "name", name, names.union(rules.settings.armour.kinds) - {name})

    def _thing(self, thing: Item | Action | Piece) -> list[str]:
        describer = self._knowing()
        if isinstance(thing, Piece):
            return describer.piece(thing)
        if isinstance(thing, Action):
            return describer.action(self._as_used(thing))
        actions = tuple(map(self._as_used, thing.actions))
        if thing.weapon is not None:
            wielded = replace(actions[0], weapon=thing.weapon) if actions else Action(name="", weapon=thing.weapon)
            actions = (self._as_used(wielded), *actions[1:])
        return describer.item(replace(thing, actions=actions))

    def _held(self, name: str) -> Iterator[_Found]:
        ctx, entity = self.ctx, self.entity
        if entity is None:
            return
        status = ctx.rules.find_status(name)
        # Of several timers of one status, the newest counts.
        for held in reversed(listed(ctx, entity)):
            if status is not None and held.status is status:
                is_ability = held.component is Abilities
                yield "ability" if is_ability else "status", partial(self._status, status, is_ability, held.timer)
        for item in (ctx.get(entity, Equipment) or Equipment()).items:
            if tidy(item.name) == name:
                yield "item", partial(self._thing, item)
        if (action := known_actions(ctx, entity).get(name)) is not None:
            yield action.kind, partial(self._thing, replace(action, weapon=weapon_of(ctx, entity, action)))
        if (weapon := ctx.get(entity, Weapon)) is not None and tidy(weapon.name) == name:
            yield "weapon", partial(self._thing, Action(name=name, weapon=weapon))
        for one in (ctx.get(entity, Armour) or Armour()).pieces:
            if name in (tidy(one.name), one.kind):
                yield "suit", partial(self._thing, one)
        for modifier in (ctx.get(entity, Modifiers) or Modifiers()).active:
            if modifier.name == name:
                yield "modifier", partial(self._knowing(modifier).modifier, modifier)
        if (part := (ctx.rules.all_parts | parts_of(ctx, entity)).get(name)) is not None:
            marks = [one.mark for one in (ctx.get(entity, Wound) or Wound()).injuries if one.part == name]
            yield "wound", partial(self._knowing().wound, part, marks)

    def _listed(self, name: str) -> Iterator[_Found]:
        bestiary, rules = self.bestiary, self.ctx.rules
        data, status = bestiary.data, rules.find_status(name)
        statuses: list[_Found] = []
        if status is not None:
            forms = (True, False) if status.name in bestiary.abilities else (False, True)
            statuses = [("ability" if one else "status", partial(self._status, status, one)) for one in forms]
        tables = [table for table in ("items", *ACTION_TABLES, "suits") if name in getattr(data, table)]
        gear = {table: (table[:-1], partial(self._entry, table, name)) for table in tables}
        yield from (gear[table] for table in tables if not bestiary.is_ours(table, name))
        # Another spelling of a status gives way to our gear too, as "sleep" does to the spell.
        yield from statuses if name in rules.statuses else ()
        yield from gear.values()
        if name in rules.settings.armour.kinds:
            yield "suit", partial(self._entry, "suits", name)
        yield from statuses
        if name in rules.all_parts:
            yield "wound", partial(self._knowing().wound, rules.all_parts[name], [])

    def _entry(self, table: str, name: str) -> list[str]:
        bestiary = self.bestiary
        if table == "items":
            return self._thing(item_of(name, bestiary.data.items[name], bestiary.data, bestiary.rules))
        if table == "suits":
            return self._thing(piece(name, bestiary.data.suits, bestiary.rules))
        return self._thing(action_of(name, getattr(bestiary.data, table)[name]))

    def _status(self, status: Status, is_ability: bool, timer: Any = None) -> list[str]:
        entry = status.entry
        if timer is not None:
            # A poison brings its own damage, and a maximum was worked out as the status started.
            grown = entry.max_hp if timer.grown is None else timer.grown
            entry = replace(entry, tick=timer.damage or entry.tick, max_hp=grown)
        return self._knowing(timer).status(status, entry, is_ability=is_ability)

    def _knowing(self, timer: Any = None) -> Describer:
        """A describer that fills in each formula which depends only on the fighter, and on the status that it holds."""
        parties = () if self.entity is None else (OWNER,) if timer is None else (OWNER, GIVER)
        not_yet = [name for name in MOMENT_NAMES if name != "stacks" or timer is None]

        def known(formula: Expression, bare: bool) -> Amount | None:
            is_known = all(whose in parties and name not in not_yet for whose, name in formula.names)
            return Scope(self.ctx, self.entity, timer=timer, bare=bare).work_out(formula) if is_known else None

        return Describer(self.bestiary, self.wording, known)

    def _as_used(self, action: Action) -> Action:
        """With the damage that these rules give its weapon, and without the fields that they do not read."""
        ctx, weapon = self.ctx, action.weapon
        if action.aims_at == "self":
            action = replace(action, range=1)
        if action.kind in ("aid", "routine"):
            return action
        if weapon is None:
            skills = None if self.entity is None else ctx.get(self.entity, Skills)
            return replace(action, weapon=Weapon(damage_of(ctx, None, skills, None)))
        is_attack, is_spell = action.is_attack, weapon.kind == "spell"
        is_read = {
            "to_hit": is_attack and not (is_spell and ctx.on.sure_spells),
            "criticals": is_attack and ctx.on.critical,
            "critical_face": is_attack and ctx.settings.to_hit.works_as == "roll",
            "enhancement": is_attack and not is_spell,
            "might_percent": is_attack and weapon.kind in MUSCLE,
            "ammunition": is_attack and weapon.kind in MISSILES,
        }
        unread = {field: getattr(Weapon(), field) for field in is_read if not is_read[field]}
        usual = self._damage(weapon, None)
        modes = {mode: damage for mode in weapon.modes if (damage := self._damage(weapon, mode)) != usual}
        return replace(action, weapon=replace(weapon, damage=usual, modes=modes, **unread))

    def _damage(self, weapon: Weapon, mode: str | None) -> Damage | None:
        """Some rulebooks go by a weapon's size or a spell's level, and not by what it lists."""
        if weapon.damage is None and weapon.effects:
            return None
        describer = self._knowing()
        damage = damage_of(self.ctx, weapon.filled(describer.work_out), None, mode)
        level: Any = weapon.level
        if weapon.kind == "spell" and damage != weapon.damage and is_formula(level) and not describer.knows(level):
            return Damage(level, damage.parts[0].types)
        return damage
