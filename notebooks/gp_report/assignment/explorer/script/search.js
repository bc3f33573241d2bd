// An uphill search by BFGS, in the gamma = sqrt(hypers - floor) of gp_helpers.climb.
const MOST_STEPS = 300, MOST_HALVINGS = 30;
const ENOUGH = 1e-4; // of the gain that the slope promises: the usual value for Armijo's rule
const WORTHWHILE = 0.01; // nats

// Yields the hyperparameters after each step. The settings are gp_helpers' own constants.
// BFGS can lose its way on a plateau, so it starts afresh until that gains nothing.
function* climb(gp, hypers, settings) {
  for (let height = gp.condition(hypers), gain = Infinity; gain > WORTHWHILE; height += gain) {
    for (hypers of bfgs(gp, hypers, settings)) yield hypers;
    gain = gp.condition(hypers) - height;
  }
}

function* bfgs(gp, start, { floor, lift, shares, tolerance }) {
  const units = start.map((value, j) => Math.sqrt(value) * shares[j]);
  const point = (position) => {
    const hypers = position.map((value, j) => (value * units[j]) ** 2 + floor);
    return { position, hypers, logProb: gp.condition(hypers) };
  };
  const slopeAt = ({ position }) => gp.gradient().map((s, j) => 2 * s * position[j] * units[j] ** 2);

  let here = point(start.map((value, j) => Math.sqrt(Math.max(value - floor, lift)) / units[j]));
  if (Number.isNaN(here.logProb)) return;
  let slope = slopeAt(here), H = identity(start.length, 1 / Math.hypot(...slope)), slowSteps = 0;
  for (let count = 0; count < MOST_STEPS && slowSteps < 2; count++) {
    const direction = H.map((row) => dot(row, slope));
    const next = stepAlong(point, here, direction, dot(direction, slope));
    if (!next) return;
    const nextSlope = slopeAt(next);
    const step = next.position.map((value, j) => value - here.position[j]);
    H = updated(H, step, slope.map((value, j) => value - nextSlope[j]), count === 0);
    slowSteps = next.logProb - here.logProb < tolerance * Math.abs(here.logProb) ? slowSteps + 1 : 0;
    [here, slope] = [next, nextSlope];
    yield here.hypers;
  }
}

function stepAlong(point, here, direction, promise) {
  for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    const length = 2 ** -halvings;
    const next = point(here.position.map((value, j) => value + length * direction[j]));
    if (next.logProb > here.logProb + ENOUGH * length * promise) return next;
  }
}

const identity = (size, scale) => zeros(size, size).map((row, i) => row.with(i, scale));

// H estimates minus the inverse Hessian (Nocedal and Wright, Numerical Optimization, chapter 6).
function updated(H, step, fall, first) {
  const curvature = dot(step, fall);
  // Where the ground curves upwards there is no peak to aim at, so stride out.
  if (curvature <= 0) return H.map((row) => row.map((value) => 2 * value));
  if (first) H = identity(step.length, curvature / dot(fall, fall));
  const moved = H.map((row) => dot(row, fall)), stretch = 1 + dot(fall, moved) / curvature;
  return H.map((row, i) => row.map((value, k) =>
    value + (stretch * step[i] * step[k] - moved[i] * step[k] - step[i] * moved[k]) / curvature));
}
