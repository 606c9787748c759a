"""Changing what an actor knows, and making its actions ready again."""

from scathe.components import Action, Actions, Cooldowns
from scathe.components.names import tidy
from scathe.systems.core.act_state import ActState, begin_on_anything
from scathe.systems.core.context import Context
from scathe.systems.status.charges import restore_charges


def learn(ctx: Context, actor: int, action: Action) -> ActState:
    """It replaces one of the same name."""
    if act := begin_on_anything(ctx, actor):
        ctx.add(actor, Actions(*ctx.get(actor, Actions) or (), action))
    return act


def forget(ctx: Context, actor: int, name: str) -> ActState:
    """Its uses and cooldown stay as they are, so that learning it again gains nothing."""
    name = tidy(name, "action")
    if not (act := begin_on_anything(ctx, actor)):
        return act
    known = ctx.get(actor, Actions) or Actions()
    if name not in known.known:
        return act.refuse("use.not_known", name)
    kept = [action for action in known if action.name != name]
    ctx.put(actor, Actions, Actions(*kept) if kept else None)
    return act


def rest(ctx: Context, actor: int) -> ActState:
    if act := begin_on_anything(ctx, actor):
        ctx.remove(actor, Cooldowns)
        restore_charges(ctx, actor)
        act.resize()
    return act
