"""Resource limits for a child."""

import sys
from dataclasses import dataclass

_RESOURCE_NAMES = {
    "open_files": "RLIMIT_NOFILE",
    "address_space": "RLIMIT_AS",
    "cpu_seconds": "RLIMIT_CPU",
    "file_size": "RLIMIT_FSIZE",
}


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Ceilings for each process of a call. Sizes are in bytes; `None` leaves a limit as inherited."""

    open_files: int | None = None
    address_space: int | None = None
    cpu_seconds: int | None = None
    file_size: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                require_positive_integer(name, value)


def require_positive_integer(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 < value <= sys.maxsize:
        raise ValueError(f"{name} must be a positive integer up to sys.maxsize, not {value!r}")


def by_resource_name(limits: Limits | None) -> dict[str, int]:
    """The limits that are set, keyed by their names in the `resource` module."""
    if limits is None:
        return {}
    if not isinstance(limits, Limits):
        raise ValueError(f"limits must be a Limits object, not {limits!r}")
    return {_RESOURCE_NAMES[name]: int(value) for name, value in vars(limits).items() if value is not None}
