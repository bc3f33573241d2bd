"""Other people's ipywidgets -> what they last showed. To work, they would need the network."""

from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_output

from ..display.channels import MARK, WIDGET

STATE = "application/vnd.jupyter.widget-state+json"


def as_stills(outputs: list[NotebookNode], saved: dict[str, Any]) -> list[NotebookNode]:
    """`saved` is the notebook's "widgets" metadata. A widget that it lacks shows as plain text."""
    models = saved.get(STATE, {}).get("state", {})

    def of_output(output: NotebookNode) -> Iterator[NotebookNode]:
        name = output.get("data", {}).get(WIDGET, {}).get("model_id")
        if name in models and MARK not in output.metadata:
            yield from of_model(name)
        else:
            yield output

    def of_model(name: str) -> Iterator[NotebookNode]:
        model = models.get(name.removeprefix("IPY_MODEL_"), {})
        state, kind = model.get("state", {}), model.get("model_name")
        if kind in ("HTMLModel", "HTMLMathModel"):
            yield new_output("display_data", {"text/html": state.get("value", "")})
        elif "value" in state and kind != "PasswordModel":
            words = " ".join(map(str, [state.get("description", ""), state["value"]]))
            yield new_output("display_data", {"text/plain": words.strip()})
        for output in state.get("outputs", []):
            yield from of_output(from_dict(output))
        for child in state.get("children", []):
            yield from of_model(child)

    return [still for output in outputs for still in list(of_output(output)) or [output]]
