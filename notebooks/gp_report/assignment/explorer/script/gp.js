// The model of gp_helpers.py: a constant, plus terms eta^2 exp(-sum_j ((x_j - x'_j) / rho_j)^2).
// A term is [eta, inputs, rhos], which are places in the hyperparameters and among the inputs.
const NEGLIGIBLE = 40; // exp(-40) is lost beside 1, and smaller numbers are slow to multiply

// Covariances between some points and the training cases. Both are given as a column an input.
class Covariances {
  #kept = new Map();

  constructor(points, cases) {
    Object.assign(this, { points, cases });
  }

  // exp(-((x - x') / rho)^2) along one input. A slider changes one rho, so the rest are kept.
  factor(input, place, hypers) {
    const points = this.points[input], cases = this.cases[input], rho = hypers[place];
    const kept = this.#kept.get(place) ?? { matrix: zeros(points.length, cases.length) };
    if (kept.rho !== rho) {
      kept.matrix.forEach((row, i) => bells(row, points[i], cases, -1 / (rho * rho)));
      this.#kept.set(place, { ...kept, rho });
    }
    return kept.matrix;
  }

  // Calls visit(row, i) with each point's correlations under one term. The row is only lent.
  eachRow([, inputs, rhos], hypers, visit) {
    const [first, ...others] = inputs.map((input, j) => this.factor(input, rhos[j], hypers));
    const spare = new Float64Array(this.cases[0].length);
    first.forEach((row, i) => {
      for (const factor of others) row = multiply(row, factor[i], spare);
      visit(row, i);
    });
  }
}

function bells(row, point, cases, rate) {
  for (let k = 0; k < row.length; k++) {
    const gap = point - cases[k], exponent = rate * gap * gap;
    row[k] = exponent > -NEGLIGIBLE ? Math.exp(exponent) : 0;
  }
}

function multiply(a, b, result) {
  for (let k = 0; k < a.length; k++) result[k] = a[k] * b[k];
  return result;
}

function addTo(sums, size, values, count) {
  for (let k = 0; k < count; k++) sums[k] += size * values[k];
}

class GP {
  constructor({ terms, constant, x, y }) {
    Object.assign(this, { terms, constant, x: x.map((c) => Float64Array.from(c)), y: Float64Array.from(y) });
    this.K = this.to(x);
    this.L = zeros(y.length, y.length);
  }

  to(points) {
    return new Covariances(points.map((column) => Float64Array.from(column)), this.x);
  }

  // Conditions on the cases, for the methods below. Returns the log probability, or else NaN.
  condition(hypers) {
    const { L, y } = this;
    L.forEach((row, i) => (row.fill(this.constant)[i] += hypers[0] ** 2));
    for (const term of this.terms) {
      const size = hypers[term[0]] ** 2;
      this.K.eachRow(term, hypers, (row, i) => addTo(L[i], size, row, i + 1));
    }
    if (!cholesky(L)) return NaN;
    this.hypers = [...hypers];
    this.weights = choleskySolve(L, y);
    this.level = this.constant * this.weights.reduce((a, b) => a + b);
    const halfLogDet = L.reduce((sum, row, i) => sum + Math.log(row[i]), 0);
    return -dot(y, this.weights) / 2 - halfLogDet - (y.length / 2) * Math.log(2 * Math.PI);
  }

  // Each derivative is sum(W * dC) / 2, where W = weights weights' - inv(C).
  gradient() {
    const { hypers, weights } = this, W = choleskyInverse(this.L), slopes = hypers.map(() => 0);
    W.forEach((row, i) => {
      for (let k = 0; k < row.length; k++) row[k] = weights[i] * weights[k] - row[k];
      slopes[0] += hypers[0] * row[i];
    });
    for (const [eta, inputs, rhos] of this.terms) {
      this.K.eachRow([eta, inputs, rhos], hypers, (row, i) => {
        slopes[eta] += hypers[eta] * dot(row, W[i]);
        inputs.forEach((input, j) => {
          const x = this.x[input], w = W[i];
          let sum = 0;
          for (let k = 0; k < x.length; k++) sum += w[k] * row[k] * (x[i] - x[k]) * (x[i] - x[k]);
          slopes[rhos[j]] += (sum * hypers[eta] ** 2) / hypers[rhos[j]] ** 3;
        });
      });
    }
    return slopes;
  }

  // Predictive means, from the covariances that `to` gives.
  predict(covariances) {
    const means = new Float64Array(covariances.points[0].length).fill(this.level);
    for (const term of this.terms) {
      const size = this.hypers[term[0]] ** 2;
      covariances.eachRow(term, this.hypers, (row, i) => (means[i] += size * dot(row, this.weights)));
    }
    return means;
  }

  // The same on a grid, whose points are the ticks of two inputs and one value of each other.
  // A term is a product over its inputs, so each axis needs only its own exponentials.
  surface(grid, [across, up]) {
    const { hypers } = this, ones = this.y.map(() => 1), spare = ones.slice();
    const means = zeros(grid.points[up].length, grid.points[across].length);
    means.forEach((row) => row.fill(this.level));
    for (const [eta, inputs, rhos] of this.terms) {
      const factors = new Map(inputs.map((input, j) => [input, grid.factor(input, rhos[j], hypers)]));
      let sums;
      means.forEach((row, k) => {
        let weights = this.weights;
        for (const [input, factor] of factors) {
          if (input !== across) weights = multiply(weights, factor[input === up ? k : 0], spare);
        }
        // Most terms of an additive model are level along one axis, or both.
        if (!factors.has(across)) sums = row.slice().fill(dot(weights, ones));
        else if (!k || factors.has(up)) sums = factors.get(across).map((bell) => dot(weights, bell));
        addTo(row, hypers[eta] ** 2, Float64Array.from(sums), row.length);
      });
    }
    return means;
  }
}
