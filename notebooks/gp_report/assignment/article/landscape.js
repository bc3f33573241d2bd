// Adds a cursor to the map of log probabilities, and draws the fit that lies under it.
if (!customElements.get("gp-landscape")) {
  customElements.define("gp-landscape", class extends HTMLElement {
    connectedCallback() {
      // While a page is being parsed, the picture arrives just after its parent.
      if (!this.querySelector("img")) return void setTimeout(() => this.connectedCallback());
      if (this.map) return;
      Object.assign(this, JSON.parse(this.dataset.content));
      this.last = this.stops.length - 1;
      this.build();
      this.map.addEventListener("pointerdown", (event) => {
        this.map.setPointerCapture(event.pointerId);
        this.map.focus({ preventScroll: true });
        this.point(event);
      });
      this.map.addEventListener("pointermove", (event) => event.buttons && this.point(event));
      this.map.addEventListener("mousedown", (event) => event.stopPropagation());
      this.map.addEventListener("keydown", (event) => this.step(event));
      this.pick(...this.home);
    }

    build() {
      const picture = this.querySelector("img");
      this.style.cssText = "display:flex;flex-wrap:wrap;justify-content:center;font-size:14px";
      this.innerHTML = `
        <div class="map" tabindex="0" role="application" data-lm-suppress-shortcuts="true"
          aria-label="Length scales. The arrow keys move the cursor."
          style="position:relative;width:360px;max-width:100%;align-self:start;
            touch-action:none;cursor:crosshair;user-select:none">
          <div class="cursor" style="position:absolute;width:14px;height:14px;margin:-9px;
            box-sizing:content-box;border:2px solid black;outline:2px solid white"></div>
        </div>
        <div style="width:350px;max-width:100%">
          <div class="reading" aria-live="polite" style="text-align:center;line-height:1.4"></div>
          <svg viewBox="0 0 350 270" width="100%" font-size="13" fill="currentColor" role="img"
            aria-label="The fit's curve for each input, with the training cases."></svg>
        </div>`;
      this.map = this.querySelector(".map");
      picture.draggable = false;
      picture.style.cssText = "display:block;width:100%;margin:0";
      this.map.prepend(picture);
    }

    point(event) {
      const frame = this.map.getBoundingClientRect();
      const [left, bottom, width, height] = this.box;
      const across = ((event.clientX - frame.left) / frame.width - left) / width;
      const up = ((frame.bottom - event.clientY) / frame.height - bottom) / height;
      this.pick(across * this.last, up * this.last);
    }

    step(event) {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
      if (!move[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      this.pick(...this.at.map((place, j) => place + move[event.key][j]));
    }

    pick(...place) {
      this.at = place.map((value) => Math.max(0, Math.min(this.last, Math.round(value))));
      const [i, k] = this.at;
      const [left, bottom, width, height] = this.box;
      const stop = this.stops[k][i];
      const cursor = this.querySelector(".cursor").style;
      cursor.left = `${100 * (left + (width * i) / this.last)}%`;
      cursor.top = `${100 * (1 - bottom - (height * k) / this.last)}%`;
      this.querySelector(".reading").innerHTML =
        `${stop.words}<br>log p <b>${stop.logProb}</b>, test MSE <b>${stop.mse}</b>`;
      this.querySelector("svg").innerHTML = [0, 1].map((j) => this.curve(stop.curves, j)).join("");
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
        `${x((1000 * n) / (curves[j].length - 1))},${y(height - curves[0][0] + mean)}`);
      return `<path d="${dots.join("")}" stroke="#888" stroke-width="3" stroke-linecap="round"/>
        <polyline points="${line.join(" ")}" fill="none" stroke="#0066a6" stroke-width="2.5"/>
        <path d="M${x(0)} ${y(1000)}V${y(0)}H${x(1000)}" fill="none" stroke="#888"/>
        <text x="180" y="${135 * j + 131}" text-anchor="middle">${this.inputs[j]}</text>
        <text x="6" y="${y(480)}">y</text>`;
    }
  });
}
