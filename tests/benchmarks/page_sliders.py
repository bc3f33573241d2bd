"""A slider move on the exported page, in Chromium, beside a screen's frame."""

import shutil

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import header, row
from gp_report import Explorer
from references import sample

FRAME = 1000 / 60  # milliseconds
# Each slider is dragged a step a frame. A move is timed from its event until it has been drawn.
DRAG = """async panel => {
    const times = [], frame = () => new Promise(requestAnimationFrame);
    for (const input of panel.querySelectorAll("input")) {
        const home = input.valueAsNumber;
        for (let step = 1; step <= 60; step++) {
            let start;
            requestAnimationFrame(() => (start += performance.now()));
            start = -performance.now();
            input.value = home + 30 * Math.sin(step * Math.PI / 30);
            input.dispatchEvent(new Event("input"));
            const handling = performance.now() + start;
            start = 0;
            await frame();
            times.push(handling + performance.now() - start);
        }
    }
    return times;
}"""


def main():
    header("Cases, test cases", "Model", "Median move", "95th percentile", "Share of a frame")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for n, m in (50, 200), (250, 1000), (700, 1000):
            x_test, y_test = sample(m, interaction=1, seed=8)
            explorer = Explorer(*sample(n, interaction=1, seed=7), x_test=x_test, y_test=y_test)
            page.set_content(explorer._repr_mimebundle_()[0]["text/html"])
            for model, panel in zip(explorer.models, page.locator(".gp-panel").all(), strict=True):
                median, slow = np.percentile(panel.evaluate(DRAG), [50, 95])
                times = f"{median:.1f} ms", f"{slow:.1f} ms", f"{median / FRAME:.2f}"
                row(f"{n}, {m:,}", model.fit.name, *times)
