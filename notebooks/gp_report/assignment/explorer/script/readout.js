// Numbers in words, and the curve of the log probability along one slider.
const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  return (value) => format(value).replaceAll("-", "−").toLowerCase();
};
const decimals = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const threeDigits = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
const plain = formatter(threeDigits), scientific = formatter({ ...threeDigits, notation: "scientific" });
const number = (value) => (value && !(1e-4 <= value && value < 1e6) ? scientific : plain)(value);

// Where a value lies on a slider, from 0 to 1, and the value that lies there.
const shareOf = (value, stops) => Math.log(value / stops[0]) / Math.log(stops.at(-1) / stops[0]);
const valueAt = (share, stops) => stops[0] * (stops.at(-1) / stops[0]) ** share;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function words({ logProb, drop, atFit, mse }) {
  if (Number.isNaN(logProb)) return "These values are too extreme to compute.";
  const gap = atFit ? "at the fit" : `${decimals(Math.abs(drop))} ${drop > -0.05 ? "below" : "above"} the fit`;
  const error = mse === undefined ? "" : `<br>test MSE <b>${number(mse)}</b>`;
  return `log probability <b>${decimals(logProb)}</b>, ${gap}${error}`;
}

// Fills in the axes that Python drew. Points are [a slider's value, nats below the fit].
function drawCurve(svg, { left, width, top, stretch, knee, bottom }, stops, points, here) {
  const spot = ([value, drop]) =>
    [left + width * clamp(shareOf(value, stops), 0, 1), top + stretch * Math.asinh(drop / knee)];
  const known = [...points, here].filter(([, drop]) => !Number.isNaN(drop));
  const line = known.sort(([a], [b]) => a - b).map(spot).join(" ");
  svg.querySelector("polyline").setAttribute("points", line);
  const [x, y] = spot(here), dot = svg.querySelector("circle");
  dot.setAttribute("cx", x);
  dot.setAttribute("cy", Number.isNaN(y) ? -bottom : clamp(y, 4, bottom));
}
