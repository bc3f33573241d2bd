"""Two libraries that nbconvert fetches and we cannot embed. A page links one only to use it."""

import re

from nbformat import NotebookNode


def libraries_needed(notebook: NotebookNode) -> list[str]:
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    scripts = [
        data.get(kind, "") for data in shown for kind in ("text/html", "application/javascript")
    ]
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    prose += [data.get("text/markdown", "") for data in shown]
    uses = {
        "RequireJS": any(re.search(r"\brequire(js)?(\.config)?\(\s*[\[{]", s) for s in scripts),
        "Mermaid": any("text/vnd.mermaid" in data for data in shown)
        or any(re.search(r"(```|~~~) *mermaid", text) for text in prose),
    }
    return [library for library, is_used in uses.items() if is_used]
