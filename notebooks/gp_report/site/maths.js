// Drives MathJax for maths.py. It runs at export, with no browser, and is not part of the page.
var global = globalThis;

// All the texts are one document, so that macros and equation numbers carry from cell to cell.
function typeset(json) {
  const { adaptors, handlers, input, output, mathjax: { mathjax } } = MathJax._;
  const adaptor = adaptors.liteAdaptor.liteAdaptor();
  handlers.html_ts.RegisterHTMLHandler(adaptor);

  // These two would hide a mistake, and the last loads packages from the network.
  const unwanted = ["noerrors", "noundefined", "autoload"];
  const tex = new input.tex_ts.TeX({
    packages: input.tex.AllPackages.AllPackages.filter((name) => !unwanted.includes(name)),
    inlineMath: [["$", "$"], ["\\(", "\\)"]],
    tags: "ams",
    macros: { require: ["", 1] }, // every package is loaded already
    formatError: (_, error) => { throw error; },
  });

  const warnings = [];
  const keepSource = (_, item, error) => {
    const source = item.start.delim + item.math + item.end.delim;
    const code = adaptor.node("code", { class: "bad-maths" }, [adaptor.text(source)]);
    warnings.push(`Left as its source (${error.message}): ${source}`);
    item.typesetRoot = code;
    item.state(MathJax._.core.MathItem.STATE.TYPESET);
  };
  const svg = new output.svg_ts.SVG({ fontCache: "none", font: new output.svg.fonts.tex_ts.TeXFont() });
  const page = mathjax.document("", { InputJax: tex, OutputJax: svg, compileError: keepSource, typesetError: keepSource });
  const body = adaptor.body(page.document);
  const pieces = JSON.parse(json).map((text) => adaptor.append(body, adaptor.node("p", {}, [adaptor.text(text)])));
  page.render();

  for (const item of page.math) {
    if (adaptor.kind(item.typesetRoot) !== "mjx-container") continue;
    adaptor.setAttribute(item.typesetRoot, "role", "img");
    adaptor.setAttribute(item.typesetRoot, "aria-label", item.math.trim());
  }
  const style = adaptor.textContent(svg.styleSheet(page));
  return JSON.stringify({ pieces: pieces.map((piece) => adaptor.innerHTML(piece)), style, warnings });
}
