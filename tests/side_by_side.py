"""What a reader sees on nbconvert's own page, and does not see on ours."""

from collections import Counter

from nbconvert.exporters import get_exporter

from gp_report.site.maths import MATHJAX

# nbconvert's page would fetch MathJax. Give it a local copy, with the settings that it asks for.
SETTINGS = r"""MathJax = {
    tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]], tags: "ams",
           packages: { "[-]": ["noerrors", "autoload"] } },
    options: { enableMenu: false, enableAssistiveMml: false,
               ignoreHtmlClass: "tex2jax_ignore|mathjax_ignore" },
}"""
SEEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const formulas = all("mjx-container:not(nav *)")
        .filter((formula) => !formula.querySelector("[data-mjx-error]"))
        .map((formula) => [...formula.querySelectorAll("[data-c]")].map((c) => c.dataset.c).join());
    all("nav, mjx-container, .jp-InputPrompt, .jp-OutputPrompt").forEach(e => e.replaceChildren());
    return {
        words: document.body.innerText.match(/[\\p{L}\\p{N}]+/gu) ?? [],
        formulas,
        pictures: all("img").filter((i) => i.naturalWidth).map((i) => `${i.naturalWidth}`),
        parts: all("table, li, a[href]:not(.anchor-link), iframe, video").map((e) => e.tagName),
        targets: [...new Set(all("h1[id], .jp-RenderedMarkdown [id]").map((e) => e.id))],
    };
}"""


def export(path, format, config=None):
    """The page, saved beside its notebook."""
    page = path.with_suffix(f".{format}.html")
    page.write_text(get_exporter(format)(config=config).from_filename(str(path))[0], "utf-8")
    return page


def seen(browser, path, with_mathjax=False):
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    if with_mathjax:
        page.evaluate(SETTINGS)
        page.add_script_tag(path=MATHJAX / "tex-svg-full.js")
        page.evaluate("MathJax.startup.promise")
    found = {kind: Counter(items) for kind, items in page.evaluate(SEEN).items()}
    page.close()
    return found


def differences(browser, html, article):
    theirs, ours = seen(browser, html, with_mathjax=True), seen(browser, article)
    return {kind: missing for kind in theirs if (missing := theirs[kind] - ours[kind])}
