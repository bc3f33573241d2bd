// A model that only Python can compute. Each slider picks among frames drawn in advance.
class FramesPanel {
  constructor(root, { name, sliders, first }) {
    const controls = new Controls(root, name);
    const show = (moved, stop) => {
      sliders.forEach((slider, i) => {
        const place = i === moved ? stop : slider.home;
        setters[i](place, slider.frames[place].value);
      });
      root.querySelector("img").src = sliders[moved].frames[stop].image;
      controls.readout.innerHTML = sliders[moved].frames[stop].readout;
    };
    const setters = sliders.map(({ label, frames }, i) =>
      controls.slider(label, { max: frames.length - 1 }, (stop) => show(i, stop)));
    const reset = () => show(first, sliders[first].home);
    controls.button("Back to the fit", reset);
    reset();
  }
}

start("data-frames", FramesPanel);
