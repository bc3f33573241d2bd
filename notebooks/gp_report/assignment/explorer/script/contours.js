// Paints filled contours and the cases on a canvas, over the axes of the still picture.
class Contours {
  constructor(picture, { box, size, colours, dots }) {
    const canvas = Object.assign(document.createElement("canvas"), size);
    for (const [side, share] of Object.entries(box)) canvas.style[side] = `${100 * share}%`;
    picture.append(canvas);
    this.context = canvas.getContext("2d");
    this.image = this.context.createImageData(size.width, size.height);
    this.colours = new Uint32Array(Uint8Array.from(colours.flat()).buffer);
    this.dots = new Path2D(dots.map(([x, y]) => `M${x * size.width} ${(1 - y) * size.height}h.01`).join(""));
    Object.assign(this.context, { lineWidth: 5, lineCap: "round" });
  }

  // Rows of heights from the bottom up, in bands from the foot of the colour scale; or null.
  paint(heights) {
    const { image, colours } = this, { width, height } = image;
    const pixels = new Uint32Array(image.data.buffer).fill(0xffffffff), top = colours.length - 1;
    const rows = heights?.map((row) => stretched(row, width));
    for (let y = 0; rows && y < height; y++) {
      const at = (1 - (y + 0.5) / height) * (rows.length - 1), share = at % 1;
      const below = rows[Math.floor(at)], above = rows[Math.floor(at) + 1];
      for (let x = 0; x < width; x++) {
        const band = below[x] + share * (above[x] - below[x]);
        pixels[y * width + x] = colours[band < 0 ? 0 : band > top ? top : band | 0];
      }
    }
    this.context.putImageData(image, 0, 0);
    this.context.stroke(this.dots);
  }
}

// Linear interpolation, at the centres of `count` pixels.
function stretched(values, count) {
  const result = new Float64Array(count);
  for (let x = 0; x < count; x++) {
    const at = ((x + 0.5) / count) * (values.length - 1), i = Math.floor(at);
    result[x] = values[i] + (at - i) * (values[i + 1] - values[i]);
  }
  return result;
}
