"""Random values of any dataclass of settings, and random JSON."""

from hypothesis import strategies as st

from surefoot.engine.schema import Kind, settings_of

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)


def json_values(words):
    words = st.sampled_from(words) | TEXT
    leaves = st.none() | st.booleans() | st.integers(-2, 5000) | st.floats() | words
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
        max_leaves=8,
    )


def groups(group, **fixed):
    fields = {entry.name: st.just(entry.default) | values(entry) for entry in settings_of(group)}
    return st.builds(group, **fields | fixed)


def values(entry):
    low = -1000 if entry.spec.low is None else entry.spec.low
    high = 1000 if entry.spec.high is None else entry.spec.high
    if entry.kind is Kind.GROUP:
        return groups(entry.type)
    if entry.kind is Kind.LIST:
        return st.lists(groups(entry.type), max_size=2).map(tuple)
    if entry.kind is Kind.CHOICE:
        return st.sampled_from(entry.type)
    if entry.kind is Kind.NAMES:
        return st.lists(TEXT.filter(lambda name: "," not in name), max_size=2).map(tuple)
    if entry.type is float:
        number = st.floats(low, high)
        return st.tuples(number, number, number) if entry.kind is Kind.TRIPLE else number
    return {bool: st.booleans(), str: TEXT, int: st.integers(int(low), int(high))}[entry.type]
