// Picks one of the frames that Python drew, and makes every control show that frame's values.
for (const panel of document.querySelectorAll(".panel")) {
  const sliders = JSON.parse(panel.querySelector("script").textContent);
  const inputs = [...panel.querySelectorAll("input")];
  let last = Number(panel.dataset.first);

  const show = (moved, stop) => {
    last = moved;
    sliders.forEach((slider, i) => {
      const place = i === moved ? stop : slider.home;
      inputs[i].value = place;
      inputs[i].setAttribute("aria-valuetext", slider.frames[place].value);
      inputs[i].nextElementSibling.textContent = slider.frames[place].value;
    });
    const frame = sliders[moved].frames[stop];
    panel.querySelector("img").src = frame.image;
    panel.querySelector(".readout").innerHTML = frame.readout;
  };
  const reset = () => show(last, sliders[last].home);

  inputs.forEach((input, i) => input.addEventListener("input", () => show(i, input.valueAsNumber)));
  panel.querySelector("button").addEventListener("click", reset);
  reset();
}
