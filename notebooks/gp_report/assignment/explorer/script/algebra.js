// Dense linear algebra. A matrix is an array of rows, and each row a Float64Array.
const zeros = (rows, columns) => Array.from({ length: rows }, () => new Float64Array(columns));

// Four running sums let the processor work on them side by side.
function dot(a, b, count = a.length) {
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0, i = 0;
  for (; i + 3 < count; i += 4) {
    s0 += a[i] * b[i];
    s1 += a[i + 1] * b[i + 1];
    s2 += a[i + 2] * b[i + 2];
    s3 += a[i + 3] * b[i + 3];
  }
  for (; i < count; i++) s0 += a[i] * b[i];
  return s0 + s1 + s2 + s3;
}

// Overwrites C's lower triangle with the L for which L L' = C. False if there is none.
function cholesky(C) {
  for (let i = 0; i < C.length; i++) {
    const row = C[i];
    for (let k = 0; k < i; k++) row[k] = (row[k] - dot(row, C[k], k)) / C[k][k];
    row[i] = Math.sqrt(row[i] - dot(row, row, i));
    if (!(row[i] > 0)) return false;
  }
  return true;
}

// inv(L L') b
function choleskySolve(L, b) {
  const x = Float64Array.from(b);
  for (let i = 0; i < x.length; i++) x[i] = (x[i] - dot(L[i], x, i)) / L[i][i];
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= L[i][i];
    for (let k = 0; k < i; k++) x[k] -= L[i][k] * x[i];
  }
  return x;
}

// inv(L L'), a row at a time. Row i of L' times it is known from column i on: 1 / L_ii, then zeros.
function choleskyInverse(L) {
  const n = L.length, inverse = zeros(n, n), column = new Float64Array(n);
  for (let i = n - 1; i >= 0; i--) {
    // The column is stored backwards, and so is each row, so that every sum starts at the front.
    const later = n - 1 - i;
    for (let k = 0; k < later; k++) column[k] = L[n - 1 - k][i] / L[i][i];
    for (let k = 0; k < later; k++) {
      inverse[later][k] = inverse[k][later] = -dot(column, inverse[k], later);
    }
    inverse[later][later] = L[i][i] ** -2 - dot(column, inverse[later], later);
  }
  return inverse.map((row) => row.reverse()).reverse();
}
