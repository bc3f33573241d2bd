// One model's sliders and buttons. They take the place of the words under its still picture.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Controls {
  constructor(root, name) {
    this.name = name;
    this.sliders = element("div");
    this.readout = element("div", { className: "gp-readout" });
    this.buttons = element("div", { className: "gp-buttons" });
    root.querySelector(".gp-setting").replaceWith(this.sliders, this.readout, this.buttons);
  }

  // Returns a function that sets the slider's place and says its value.
  slider(label, range, moved) {
    const input = element("input", { type: "range", autocomplete: "off", ...range });
    const output = element("output", { ariaLive: "off" }); // the input itself says its value
    input.setAttribute("aria-label", `${this.name}, ${label}`);
    input.addEventListener("input", () => moved(input.valueAsNumber));
    input.dataset.lmSuppressShortcuts = "true"; // or Jupyter takes the arrow keys
    this.sliders.append(element("label", {}, element("span", {}, label), input, output));
    return (place, text) => {
      input.value = place;
      input.setAttribute("aria-valuetext", text);
      output.textContent = text;
    };
  }

  button(text, onclick) {
    return this.buttons.appendChild(element("button", { type: "button", onclick }, text));
  }
}

// Starts each panel that has this attribute and is not yet running.
function start(attribute, Panel) {
  for (const root of document.querySelectorAll(`.gp-panel[${attribute}]`)) {
    const model = JSON.parse(root.getAttribute(attribute));
    root.removeAttribute(attribute);
    root.panel = new Panel(root, model);
  }
}
