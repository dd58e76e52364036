"""Versioned pickles."""

from typing import Any

FORMAT_VERSION = 2


def stamp(state: dict[str, Any]) -> dict[str, Any]:
    """The state to pickle."""
    return {**state, "format_version": FORMAT_VERSION}


def unstamp(state: dict[str, Any], new_in_2: dict[str, Any] | None = None) -> dict[str, Any]:
    """The fields of a pickled state. One of version 1 gets those that it lacks from `new_in_2`."""
    fields = dict(state)
    version = fields.pop("format_version", None)
    if version not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"this pickle has format version {version}, and this release reads "
            f"versions up to {FORMAT_VERSION}; upgrade eigencut"
        )
    return (new_in_2 or {}) | fields if version == 1 else fields


class Result:
    """The base of the frozen dataclasses that calls return."""

    def __getstate__(self) -> dict[str, Any]:
        return stamp(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unstamp(state, self._new_in_2(state)))

    @staticmethod
    def _new_in_2(state: dict[str, Any]) -> dict[str, Any]:
        """The fields that a pickle of version 1 lacks."""
        return {}
