"""`--to article` on ordinary notebooks, beside `--to html`, in real Chromium."""

import io
import subprocess
import sys
from base64 import b64encode

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose
from nbformat.v4 import new_notebook, new_output, new_raw_cell
from PIL import Image
from playwright.sync_api import expect
from traitlets.config import Config

from side_by_side import differences, export, seen


def png(width):
    Image.new("RGB", (width, 10), "red").save(file := io.BytesIO(), "png")
    return file.getvalue()


def shown(**data):
    return new_output("display_data", {key.replace("_", "/"): v for key, v in data.items()})


@pytest.fixture
def save(tmp_path):
    def save(*cells, **metadata):
        path = tmp_path / "work/my.ipynb"
        path.parent.mkdir(exist_ok=True)
        nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
        return path

    return save


@pytest.fixture
def view(browser):
    """Opens a page offline. Any request or script error fails the test."""
    page, faults = browser.new_page(offline=True, viewport={"width": 800, "height": 400}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))

    def view(path):
        page.goto(path.as_uri())
        return page

    yield view
    page.close()
    assert not faults


def nbconvert(path, *options):
    command = [sys.executable, "-m", "nbconvert", "--to", "article", *options, str(path)]
    subprocess.run(command, check=True)
    return path.with_suffix(".html")


FORMULAS = [
    r"$$\begin{aligned} a &= b \\ c &< d \end{aligned}$$",
    r"$\newcommand{\E}{\mathbb{E}} \DeclareMathOperator{\tr}{tr} \def\R{\mathbb R}$",
    r"$\E[\tr A] \in \R$",
    r"See \eqref{later}.",
    "\\begin{align}\na_1 &= b_1 \\\\\n\nc_1 &= d_1 \\nonumber\n\\end{align}",
    r"\begin{equation} e = mc^2 \label{later} \end{equation}",
    r"\begin{eqnarray} a &=& b \end{eqnarray}",
    r"$ a $",
    r"$$ x = y \tag{3.1} $$",
    r"\\[ \sum_{\substack{i \\ j}} \mbox{ if } \text{$x$ is} \\]",
    r"\\( \require{cancel} \cancel{x} \color{red}{y} \boldsymbol\theta \\)",
    r"| $x^2$ |" + "\n|---|",
]


def test_mathematics_is_what_mathjax_makes_of_nbconverts_page(save, browser, view, caplog):
    outputs = [shown(text_latex=r"$\displaystyle \frac{1}{2}$"), shown(text_html="<p>$z$</p>")]
    path = save(*map(prose, FORMULAS), code("# $not$ this", outputs=outputs))
    html, article = export(path, "html"), export(path, "article")
    assert seen(browser, html, with_mathjax=True)["formulas"].total() == len(FORMULAS) + 2
    assert not differences(browser, html, article) and not caplog.text
    page = view(article)
    assert page.inner_text("main").count("$") == 2 and "\\" not in page.inner_text("main")
    assert page.locator(r"[aria-label='x = y \\tag{3.1}'] [data-c='33']").count() == 1
    page.locator("mjx-container a").click()
    assert (
        page.evaluate("document.querySelector(':target').closest('mjx-container').ariaLabel")
        == (FORMULAS[5])
    )


@pytest.mark.parametrize("bad", [r"$\sigmaa < 1$", r"$$\frac{1}$$", r"$\def\a{\a}\a$"])
def test_a_bad_formula_stays_as_its_source_with_a_warning(bad, save, view, caplog):
    page = view(export(save(prose(f"{bad} and $x$")), "article"))
    expect(page.locator(".bad-maths")).to_have_text(bad)
    assert page.locator("mjx-container").count() == 1 and bad in caplog.text


def test_escaped_dollars_and_code_stay_text(save, view):
    page = view(export(save(prose(r"From \$5 to \$10, by `$a$`, is $x$")), "article"))
    expect(page.locator("main p")).to_have_text("From $5 to $10, by $a$, is")


def test_pictures_are_embedded_whatever_their_names(save, view, tmp_path, caplog):
    names = {"my plot.png": 11, "a%20b.png": 12, "é&(1).png": 13}
    attachments = {name: {"image/png": b64encode(png(w)).decode()} for name, w in names.items()}
    links = """![](attachment:my%20plot.png) ![](<attachment:my plot.png>) ![](attachment:a%20b.png)
        <img src='attachment:é&(1).png'> ![](<attachment:é&(1).png>) ![](café%20one.png)
        <img src="café one.png"> ![](../above.png?raw=1)"""
    path = save(
        prose(links, attachments=attachments),
        code("1", outputs=[shown(text_html="<img src='../above.png'>")]),
    )
    (path.parent / "café one.png").write_bytes(png(14))
    (tmp_path / "above.png").write_bytes(png(15))
    page = view(export(path, "article").rename(tmp_path / "moved.html"))
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert widths == [11, 11, 12, 13, 13, 14, 14, 15, 15] and "stays a link" not in caplog.text


def test_what_is_not_a_picture_stays_a_link_with_a_warning(save, caplog):
    path = save(prose("![](notes.txt) ![](gone.png) ![](attachment:gone.png)"))
    (path.parent / "notes.txt").write_text("private")
    assert b64encode(b"private") not in export(path, "article").read_bytes()
    assert caplog.text.count("stays a link") == 3


def test_raw_html_headings_and_links_to_them_survive(save, browser, view):
    path = save(
        prose("# Homework\n[on](#Part-2:-café) [up](#Homework)"),
        prose("## Fit\n" + "words\n\n" * 30),
        new_raw_cell("<h4>Raw <b>bold</b></h4>", metadata={"raw_mimetype": "text/html"}),
        new_raw_cell(r"\pagebreak", metadata={"raw_mimetype": "text/latex"}),
        prose("# Part 2: café\n## Fit\n" + "- [x] ~~item~~\n" * 30),
        code(
            "print(1)",
            outputs=[
                new_output("stream", name="stdout", text="\x1b[31mred\x1b[0m"),
                new_output("stream", name="stderr", text="careful"),
                shown(text_markdown="# From code"),
                shown(image_png=b64encode(png(20)).decode()),
                shown(application_javascript="element.textContent = 'scripted'"),
            ],
        ),
    )
    article = export(path, "article")
    # There, the raw cell's own tags show as words.
    assert differences(browser, export(path, "html"), article) == {"words": {"h4": 2}}
    page = view(article)
    expect(page.locator("h1")).to_have_text(["Homework¶", "Part 2: café¶", "From code¶"])
    expect(page.locator("h4 b")).to_have_text("bold")
    expect(page.get_by_text("red", exact=True)).to_have_css("color", "rgb(231, 92, 88)")
    assert page.title() == "Homework" and "pagebreak" not in page.content()
    for link, heading in ("on", 1), ("up", 0):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("h1").nth(heading)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("section", "option", "value", "gone"),
    [
        ("TemplateExporter", "exclude_input", True, "firstcode secondcode"),
        ("TemplateExporter", "exclude_output", True, "firstout secondout"),
        ("TemplateExporter", "exclude_code_cell", True, "firstcode firstout secondcode secondout"),
        ("TemplateExporter", "exclude_markdown", True, "someprose"),
        ("TemplateExporter", "exclude_raw", True, "someraw"),
        ("TagRemovePreprocessor", "remove_input_tags", {"t"}, "firstcode"),
        ("TagRemovePreprocessor", "remove_cell_tags", {"t"}, "firstcode firstout"),
        ("TagRemovePreprocessor", "remove_all_outputs_tags", {"t"}, "firstout"),
        ("TagRemovePreprocessor", "remove_single_output_tags", {"o"}, "secondout"),
        ("RegexRemovePreprocessor", "patterns", ["second"], "secondcode secondout"),
        ("ClearOutputPreprocessor", "enabled", True, "firstout secondout"),
    ],
)
def test_what_an_option_removes_is_nowhere_in_the_file(section, option, value, gone, save):
    tagged = new_output("display_data", {"text/plain": "secondout"}, metadata={"tags": ["o"]})
    path = save(
        prose("# someprose"),
        new_raw_cell("someraw"),
        code("firstcode", outputs=[shown(text_plain="firstout")], metadata={"tags": ["t"]}),
        code("secondcode", outputs=[tagged]),
    )
    words = {"someprose", "someraw", "firstcode", "firstout", "secondcode", "secondout"}
    for format in "html", "article":
        text = export(path, format, Config({section: {option: value}})).read_text("utf-8")
        assert {word for word in words if word not in text} == set(gone.split())


def test_running_brings_back_no_hidden_code_or_output(save, view):
    path = save(
        code("import warnings; secret = warnings.warn('careful')"),
        code("print('hush' + 'ed')", metadata={"tags": ["quiet"]}),
        code("secret = 1 / 0"),
    )
    quiet = "--TagRemovePreprocessor.remove_all_outputs_tags=quiet"
    page = view(nbconvert(path, "--execute", "--allow-errors", "--no-input", quiet))
    assert "careful" in page.content() and "division by zero" in page.content()
    assert "secret" not in page.content() and "hushed" not in page.content()
    expect(page.get_by_role("switch")).to_have_count(0)


def test_sanitising_leaves_no_script_of_the_notebooks(save, view, tmp_path):
    script = "<script>document.title = 'ran'</script>"
    (tmp_path / "above.png").write_bytes(png(15))
    path = save(
        prose(f"{script}\n\n$\\href{{javascript:alert(1)}}{{x}}$"),
        new_raw_cell(script, metadata={"raw_mimetype": "text/html"}),
        code("1", outputs=[shown(text_html=script)]),
    )
    page = view(export(path, "article", Config({"HTMLExporter": {"sanitize_html": True}})))
    assert page.title() == "my" and not page.locator("script, a[href^=javascript]").count()


def test_a_students_notebook_runs_with_its_modules_widgets_and_sliders(save, view):
    plot = "import ipywidgets, matplotlib.pyplot as plt, mine; print(mine.WORDS)\n"
    plot += "ipywidgets.interact(lambda height=3: (plt.plot([0, height]), plt.show())[1]);"
    sliders = "from gp_report import Explorer\nfrom gp_report.assignment import examples\n"
    path = save(code(plot), code(sliders + "Explorer(*examples.seasons()).widget"))
    (path.parent / "mine.py").write_text("WORDS = 'From my own module'")
    page = view(nbconvert(path, "--execute"))
    expect(page.locator(".jp-RenderedText pre")).to_have_text(["From my own module", "height 3"])
    expect(page.locator(".jp-RenderedImage img")).to_have_count(1)
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.locator(".gp-readout").first).to_contain_text("below the fit")


def test_only_a_page_that_needs_a_library_from_the_network_links_it(save, browser, caplog):
    script = shown(application_javascript="require(['plot'], () => {})")
    path = save(prose("```mermaid\ngraph TD; A-->B\n```"), code("1", outputs=[script]))
    page = export(path, "article")
    assert "require.min.js" in page.read_text("utf-8") and "mermaid.esm" in page.read_text("utf-8")
    assert caplog.text.count("from the network") == 2 and "graph" in seen(browser, page)["words"]


def test_other_formats_load_next_to_nothing_of_ours():
    program = """
import sys, nbconvert
before = set(sys.modules)
assert "article" in nbconvert.get_export_names()
print(*sorted(name for name in set(sys.modules) - before if name.count(".") < 3))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pandas", "matplotlib", "PIL", "jupytext", "quickjs"} & set(loaded)
    assert len([name for name in loaded if name.startswith("gp_report")]) <= 5
