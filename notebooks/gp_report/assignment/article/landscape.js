// Adds a cursor to the map of log probabilities, and draws the fit that lies under it.
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

class Landscape {
  constructor(root) {
    Object.assign(this, JSON.parse(root.dataset.content));
    delete root.dataset.content;
    this.build(root);
    this.map.addEventListener("click", (event) => this.point(event));
    // A finger that drags is scrolling the page, so only a tap or a mouse moves the cursor.
    this.map.addEventListener("pointermove", (event) => {
      if (event.buttons && event.pointerType !== "touch") this.point(event);
    });
    // Jupyter would take the focus away, and with it the arrow keys.
    this.map.addEventListener("mousedown", (event) => event.stopPropagation());
    this.map.addEventListener("keydown", (event) => this.step(event));
    root.querySelector("button").addEventListener("click", () => this.pick(this.home));
    this.pick(this.home);
  }

  build(root) {
    const picture = root.querySelector("img");
    root.style.cssText = "display:flex;flex-wrap:wrap;justify-content:center;font-size:14px";
    root.innerHTML = `
      <div class="map" tabindex="0" role="application" data-lm-suppress-shortcuts="true"
        aria-label="Length scales. The arrow keys move the cursor."
        style="position:relative;width:360px;max-width:100%;align-self:start;
          cursor:crosshair;user-select:none">
        <div class="cursor" style="position:absolute;width:14px;height:14px;margin:-9px;
          box-sizing:content-box;border:2px solid black;outline:2px solid white"></div>
      </div>
      <div style="width:350px;max-width:100%;text-align:center">
        <div class="reading" aria-live="polite" style="line-height:1.4"></div>
        <svg viewBox="0 0 350 270" width="100%" font-size="13" fill="currentColor" role="img"
          aria-label="The fit's curve for each input, with the training cases."></svg>
        <button type="button" style="padding:0.3rem 0.6rem;font:inherit">Back to the fit</button>
      </div>`;
    [this.map, this.cursor, this.reading, this.plot] =
      [".map", ".cursor", ".reading", "svg"].map((part) => root.querySelector(part));
    picture.draggable = false;
    picture.style.cssText = "display:block;width:100%;margin:0";
    this.map.prepend(picture);
  }

  point(event) {
    const frame = this.map.getBoundingClientRect();
    const [left, bottom, width, height] = this.box;
    const across = ((event.clientX - frame.left) / frame.width - left) / width;
    const up = ((frame.bottom - event.clientY) / frame.height - bottom) / height;
    this.map.focus({ preventScroll: true });
    this.pick([across, up].map((share, j) => {
      const gaps = this.stops[j].map((stop) => Math.abs(stop - share));
      return gaps.indexOf(Math.min(...gaps));
    }));
  }

  step(event) {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    const place = this.at.map((stop, j) => stop + MOVES[event.key][j]);
    if (place.every((stop, j) => stop in this.stops[j])) this.pick(place);
  }

  pick([i, k]) {
    this.at = [i, k];
    const [left, bottom, width, height] = this.box;
    const { words, logProb, mse, curves } = this.points[k][i];
    this.cursor.style.left = `${100 * (left + width * this.stops[0][i])}%`;
    this.cursor.style.top = `${100 * (1 - bottom - height * this.stops[1][k])}%`;
    this.reading.innerHTML = `${words}<br>log probability <b>${logProb}</b>, test MSE <b>${mse}</b>`;
    this.plot.innerHTML = [0, 1].map((j) => this.curve(curves, j)).join("");
    for (const label of this.plot.querySelectorAll("text")) {
      label.textContent = this.names[label.dataset.column];
    }
  }

  // One input's curve, and the cases less the other's. Everything is in thousandths.
  curve(curves, j) {
    const along = (curve, place) => {
      const at = (place / 1000) * (curve.length - 1);
      const i = Math.min(Math.floor(at), curve.length - 2);
      return curve[i] + (at - i) * (curve[i + 1] - curve[i]);
    };
    const other = this.cases.map((c) => along(curves[1 - j], c[1 - j]));
    const mean = other.reduce((a, b) => a + b) / other.length;
    const x = (place) => (20 + 0.32 * place).toFixed(1);
    const y = (height) => (135 * j + 116 - 0.11 * height).toFixed(1);
    const dots = this.cases.map((c, n) => `M${x(c[j])} ${y(c[2] - other[n] + mean)}h.1`);
    const line = curves[j].map((height, n) =>
      `${x((1000 * n) / (curves[j].length - 1))},${y(height + mean)}`);
    return `<path d="${dots.join("")}" stroke="#888" stroke-width="3" stroke-linecap="round"/>
      <polyline points="${line.join(" ")}" fill="none" stroke="#0066a6" stroke-width="2.5"/>
      <path d="M${x(0)} ${y(1000)}V${y(0)}H${x(1000)}" fill="none" stroke="#888"/>
      <text data-column="${j}" x="180" y="${135 * j + 131}" text-anchor="middle"></text>
      <text data-column="2" transform="translate(12 ${y(500)}) rotate(-90)" text-anchor="middle"></text>`;
  }
}

for (const root of document.querySelectorAll(".gp-landscape[data-content]")) new Landscape(root);
