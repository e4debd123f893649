"""The name by which a file refers to one of its functions."""

from __future__ import annotations

from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name


def function_name(function: forms.Node) -> str:
    """Its own, or that of what it is assigned to. Empty if it has neither."""
    form, around = function.form, function.parent.form
    if not isinstance(form, forms.Function):
        return ""
    if form.name:
        return form.name.text
    return last_name(around.target) if isinstance(around, forms.Assign) else ""
