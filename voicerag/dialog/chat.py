"""Replies to turns that ask nothing new. None of them loses the subject of the call."""

from collections.abc import Iterable
from dataclasses import replace

from voicerag.dialog import lines
from voicerag.dialog.state import Routed, State, fixed_turn, leaving, resumed, telling_of_dropped
from voicerag.settings import Settings
from voicerag.turn import Turn
from voicerag.understanding.acts import Act

# How many steps slower and louder.
PROSODY_STEPS = {Act.SLOWER: (1, 0), Act.FASTER: (-1, 0), Act.LOUDER: (0, 1), Act.QUIETER: (0, -1)}
_WORTH_REPEATING = (Act.IDENTITY, Act.ABILITIES)


def small_talk(act: Act, state: State, settings: Settings) -> Routed:
    """A line that fits, and is not the last one again. In a task, its question is asked again."""
    wordings = lines.small_talk(act, settings, has_begun=bool(state.last_reply))
    reply = next((each for each in wordings if each != state.last_reply), wordings[0])
    progress, is_aside = state.progress, act not in _WORTH_REPEATING
    if progress and act not in (Act.WAIT, Act.STOP):
        reply = progress.prompt if is_aside else f"{reply} {progress.prompt}"
    is_kept = act is Act.WAIT or (is_aside and not (progress or state.offer))
    state = replace(state, before_chat=(state.before_chat or state.last_reply) * is_kept)
    if act is not Act.WAIT:
        is_over = act in (Act.STOP, Act.NEVER_MIND)
        state = state.without_question if is_over else state.without_offer
    return _in_passing(reply, state), state


def again(asked: Iterable[Act], state: State) -> Routed:
    """The last reply, in the manner asked for. An offer in it still stands."""
    prosody = state.prosody
    for act in PROSODY_STEPS.keys() & asked:
        prosody = prosody.changed(*PROSODY_STEPS[act])
    nothing_yet = lines.NOTHING_TO_REPEAT if prosody == state.prosody else lines.IS_THIS_BETTER
    reply = state.before_chat or state.last_reply or nothing_yet
    return _in_passing(reply, state), replace(state, prosody=prosody, before_chat="")


def goodbye(state: State) -> Routed:
    turn = telling_of_dropped(fixed_turn("smalltalk", lines.GOODBYE), state)
    return leaving(turn, state)[0], State(has_ended=True)


def verdict(state: State) -> Routed:
    """For "so is that a yes?", the page's own words. A yes or no of ours could be wrong."""
    if state.memory.on_yes:
        turn = replace(fixed_turn("clarify", lines.ONLY_READ), offer="passage")
        turn = replace(turn, query=state.memory.context.query)
        return resumed(turn, replace(state, before_chat=""))
    state = replace(state.without_offer, before_chat="")
    if not (answer := state.answer):
        return resumed(fixed_turn("refused", lines.CANNOT_SAY, "no answer to confirm"), state)
    turn = replace(answer, checks=(), drafts=(), offer=None)
    if answer.method == "extracted":  # Its reply may also say how old the page is.
        turn = replace(turn, reply=answer.reply.removesuffix(lines.OFFER_MORE).strip())
    elif answer.method != "pinned":
        evidence = " ".join(citation.evidence for citation in answer.citations)
        turn = replace(turn, reply=evidence, method="extracted")
    return resumed(turn, state)


def _in_passing(reply: str, state: State) -> Turn:
    record = state.progress.record() if state.progress else None
    return replace(fixed_turn("smalltalk", reply), task=record, offer=state.offer)
