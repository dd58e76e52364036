"""What the names of columns and rows mean."""

import re
from collections import Counter
from collections.abc import Sequence

WEIGHTS = ("weight", "weights", "edgeweight", "w", "similarity", "strength", "value", "count")
_DISTANCE = re.compile(r"dist(ance)?|length|cost|dissimilarity|duration|traveltime|^(km|miles)$")
_MOMENTS = {"timestamp", "date", "datetime", "unixtime", "year"}
# In an edge list these say when; in a table of points most could be measurements.
TIMES = _MOMENTS | {"time", "month", "day", "ts"}
ROW_IDS = {"", "id", "idx", "index", "unnamed0", "rowid", "edge", "edgeid", "no", "nr", "row"}
_IDS = ROW_IDS | {"name", "vertex", "node"}
_CLASSES = {"label", "labels", "class", "cluster", "target", "category", "group", "type", "kind"}
_ID_NAME = re.compile(r"[\W_][iI][dD]$|[a-z]I[dD]$|^[iI][dD][\W_]|^Unnamed: 0\.\d+$")
_LABEL_NAME = re.compile(r"[\W_](label|class|cluster)$", re.IGNORECASE)
# Whole numbers under such names may identify, and not measure.
COULD_IDENTIFY = re.compile(
    r".*(id|code|key)|zip|num|number|serial|sample|subject|patient|case|obs|record|species|variety"
)
# Rows that sum up the others. People are called Max and Min too, so those prove nothing.
SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|avg|median|sd|std|stdev|variance)")
STATISTIC = re.compile(rf"{SUMMARY.pattern}|min(imum)?|max(imum)?|count|n|sem?|var|cv|std\w+|\d\d")

_KIND_OF_END = r"((?:node|n|vertex)?(?:id|name)?)"
_SOURCE = re.compile(r"(?:source|src|from|origin|start(?=.*(?:id|node)$))" + _KIND_OF_END)
_TARGET = re.compile(r"(?:target|tgt|dst|dest|destination|to|end(?=.*(?:id|node)$))" + _KIND_OF_END)
_END_PAIRS = {("u", "v"), ("i", "j"), ("row", "col"), ("row", "column"), ("head", "tail")}
_END_PAIRS |= {("sender", "receiver"), ("sender", "recipient"), ("ego", "alter")}
_PAIR_ENDINGS = {("0", "1"), ("1", "2"), ("a", "b")}
_VERTEX_WORDS = {"node", "vertex", "id", "nodeid", "name", "user", "gene", "protein"}
# Two of these name two kinds of vertex. A role, such as "friend", is of the other column's kind.
KINDS = set(
    "user customer client member person student patient author actor reviewer movie film item "
    "product book song track artist game paper article document doc word term tag topic group "
    "event course business company venue store order drug disease gene plant pollinator".split()
)
ROLE = re.compile(
    r"friend|neighbo|follow|parent|child|manager|boss|send|receiv|recipient|cit(ing|ed)|partner|"
    r"other|call|from|source|target|src|dst|start|end|origin|dest|next|^.?$"
)


def word(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def stem(name: str) -> str:
    """The thing that a column of ids is about: "movie" for movieId."""
    return re.sub(r"^id|(id|no|number|s)$|\d", "", word(name))


def is_id(name: str) -> bool:
    return word(name) in _IDS or _ID_NAME.search(name) is not None


def is_annotation(name: str) -> bool:
    """Whether a column with this name tells rows apart, and so measures nothing."""
    return is_id(name) or word(name) in _CLASSES | _MOMENTS or bool(_LABEL_NAME.search(name))


def is_distance(name: str) -> bool:
    return _DISTANCE.search(word(name)) is not None


def source_and_target(header: Sequence[str]) -> tuple[int, int] | None:
    """The two columns whose names say that they hold an edge's ends."""
    names = [word(name) for name in header]
    sources = [(j, x[1]) for j, x in enumerate(map(_SOURCE.fullmatch, names)) if x]
    targets = [(j, x[1]) for j, x in enumerate(map(_TARGET.fullmatch, names)) if x]
    # An id goes with an id, and a name with a name.
    pairs = [(kind != other, i, j) for i, kind in sources for j, other in targets]
    return min(pairs)[1:] if pairs else _pair(names, _VERTEX_WORDS, set())


def likely_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """Two columns named as ends often are, but as vertices or coordinates might be too."""
    names = [word(name) for name in header]
    kinds = [j for j, name in enumerate(header) if stem(name) in KINDS]
    pair = _pair(names, {name[:-1] for name in names if name[:-1].isalpha()}, _END_PAIRS)
    return pair or ((kinds[0], kinds[1]) if len(kinds) == 2 else None)


def _pair(names: list[str], stems: set[str], pairs: set[tuple[str, str]]) -> tuple[int, int] | None:
    """Two neighbours, in either order, that are a known pair or differ as node1 and node2 do."""
    # With a node3, they would be the columns of a matrix, or coordinates.
    counts = Counter(name[:-1] for name in names if name[-1:] in "0123abc")
    stems = {stem for stem in stems if counts[stem] == 2}
    for j in range(len(names) - 1):
        for ends in (j, j + 1), (j + 1, j):
            one, other = names[ends[0]], names[ends[1]]
            is_numbered = one[:-1] == other[:-1] in stems and (one[-1], other[-1]) in _PAIR_ENDINGS
            if is_numbered or (one, other) in pairs:
                return ends
    return None
