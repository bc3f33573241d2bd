// A model that the page computes. The hyperparameters here are on the scale of the fit.
const TRAVEL = 100; // presses of an arrow key from one end of a slider to the other
const PACE = 70; // milliseconds between a climb's steps, so that the eye can follow

class LivePanel {
  constructor(root, model) {
    this.model = model;
    this.gp = new GP(model);
    this.grid = this.gp.to(model.grid);
    this.test = model.test && this.gp.to(model.test.x);
    this.curveGP = new GP(model); // its own, so that each keeps the factors that it reuses
    this.contours = new Contours(root.querySelector(".gp-picture"), model.canvas);
    this.best = this.gp.condition(model.fit);

    const controls = new Controls(root, model.name);
    this.setters = model.sliders.map((slider) =>
      controls.slider(slider.label, { max: TRAVEL, step: "any" }, (place) => {
        this.slider = slider;
        this.jump(this.hypers.with(slider.place, valueAt(place / TRAVEL, slider.stops)));
      }));
    controls.readout.append(this.words = element("div"), this.plot = element("div"));
    this.climbButton = controls.button("Climb", () => (this.climbing ? this.jump(this.hypers) : this.climb()));
    controls.button("Back to the fit", () => this.jump(model.fit));
    if (model.fromOnes) controls.button("Peak from all ones", () => this.jump(model.fromOnes));
    this.slider = model.sliders[model.first];
    this.jump(model.fit);
  }

  jump(hypers) {
    clearInterval(this.climbing);
    this.climbing = null;
    this.climbButton.textContent = "Climb";
    this.set(hypers);
  }

  climb() {
    const steps = climb(this.gp, this.hypers, this.model.search);
    this.climbButton.textContent = "Stop";
    this.climbing = setInterval(() => {
      const { done, value } = steps.next();
      done ? this.jump(this.hypers) : this.set(value);
    }, PACE);
  }

  // However many moves come within a screen frame, only the last is drawn.
  set(hypers) {
    this.hypers = hypers;
    this.model.sliders.forEach(({ place, stops }, i) => this.setters[i](
      TRAVEL * shareOf(hypers[place], stops), number(hypers[place] * this.model.units[place])));
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { gp, hypers, model } = this, { foot, band } = model.canvas;
    const logProb = gp.condition(hypers), valid = !Number.isNaN(logProb);
    const inBands = (row) => row.map((height) => (height - foot) / band);
    this.frame = null;
    this.contours.paint(valid ? gp.surface(this.grid, model.pair).map(inBands) : null);
    this.drop = this.best - logProb;
    this.words.innerHTML = words({
      logProb: logProb - gp.y.length * Math.log(model.units[0]),
      drop: this.drop,
      atFit: hypers.every((value, j) => value === model.fit[j]),
      mse: valid && this.test ? this.mse() : undefined,
    });
    this.trace();
  }

  mse() {
    const { test, units } = this.model;
    const errors = this.gp.predict(this.test).map((mean, i) => (mean - test.y[i]) * units[0]);
    return dot(errors, errors) / errors.length;
  }

  // The curve along the slider last moved. It stays while that one is dragged; otherwise it is
  // worked out again between frames, a point at a time.
  trace() {
    const { hypers, slider } = this, { place, stops } = slider;
    const key = String(hypers.with(place, "moving"));
    if (key !== this.curve?.key) {
      this.curve = { key, points: [] };
      this.plot.innerHTML = slider.axes;
    }
    const { points } = this.curve;
    drawCurve(this.plot, this.model.curve, stops, points, [hypers[place], this.drop]);
    clearTimeout(this.tracing);
    if (this.climbing || points.length === stops.length) return;
    this.tracing = setTimeout(() => {
      const stop = stops[points.length];
      points.push([stop, this.best - this.curveGP.condition(hypers.with(place, stop))]);
      if (!this.frame) this.trace();
    });
  }
}

start("data-live", LivePanel);
