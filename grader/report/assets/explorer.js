// A thread loads up to 16 bytes of neighbouring elements at once, and neighbouring threads take
// neighbouring loads, so that each warp reads one unbroken stretch.
(() => {
  const LANES = 32, WIDEST_LOAD = 16, PROGRAMS_SHOWN = 12, WARP_COUNTS = [1, 2, 4, 8, 16, 32];
  const [form, counts, drawn, explored, compared] =
    ["controls", "counts", "drawn", "explored", "compared"].map((id) => document.getElementById(id));

  function shapeOf({n, blockSize, warps, elementBytes}) {
    const programs = Math.ceil(n / blockSize), threads = warps * LANES;
    const perThread = Math.max(1, blockSize / threads);
    const perLoad = Math.min(perThread, WIDEST_LOAD / elementBytes);
    const loadBytes = perLoad * elementBytes;
    return {
      n, blockSize, warps, programs, threads, perThread, perLoad, loadBytes,
      masked: programs * blockSize - n,
      loads: perThread / perLoad,
      instruction: `ld.global.${{2: "b16", 4: "b32", 8: "v2.b32", 16: "v4.b32"}[loadBytes]}`,
    };
  }

  const insideOf = (shape, program) => Math.min(shape.blockSize, shape.n - program * shape.blockSize);
  const hueOf = (warp) => `--hue:${[220, 295, 165, 260, 125, 325, 195, 85][warp % 8]}`;

  function figures(shape) {
    const figure = (value, words) => make("div", {class: "card"}, make("b", {}, `${value}`), ` ${words}`);
    const noun = (count, word) => (count === 1 ? word : `${word}s`);
    return make("div", {class: "figures"},
      figure(shape.programs, `${noun(shape.programs, "program")} of ${shape.threads} threads`),
      figure(shape.masked, `masked ${noun(shape.masked, "element")} in the last tile`),
      figure(shape.perThread, `${noun(shape.perThread, "element")} for each thread` +
        (shape.threads > shape.blockSize ? ", at most" : "")),
      figure(`${shape.loads} × ${shape.loadBytes} B`, `${noun(shape.loads, "load")} by each thread, for each input`));
  }

  function remarks(shape) {
    const notes = [];
    if (shape.threads > shape.blockSize) {
      notes.push(`${shape.threads - shape.blockSize} threads of each program have no element of their own.`);
    }
    if (shape.n % shape.perLoad !== 0) {
      notes.push(`n is not a multiple of ${shape.perLoad}, so the last wide load would pass the end of the array. ` +
        `Narrower loads must read the remaining ${counted(shape.n % shape.perLoad, "element")}.`);
    }
    return notes.map((note) => make("p", {class: "callout warn"}, note));
  }

  function programButtons(shape, chosen) {
    const button = (program) => make("button", {
      type: "button",
      style: `--inside:${(100 * insideOf(shape, program)) / shape.blockSize}%`,
      "aria-label": `Program ${program}`,
      "aria-pressed": program === chosen,
      onclick: () => drawProgram(shape, program),
    }, `${program}`);
    const buttons = shape.programs <= PROGRAMS_SHOWN
      ? range(shape.programs).map(button)
      : [...range(4).map(button), "…", button(shape.programs - 2), button(shape.programs - 1)];
    return make("div", {class: "programs"}, buttons);
  }

  function describeThread(shape, start, thread) {
    const pieces = range(shape.loads).map((load) => {
      const first = start + (load * shape.threads + thread) * shape.perLoad;
      const last = Math.min(first + shape.perLoad, shape.n) - 1;
      return last < first ? "" : last === first ? `${first}` : `${first} to ${last}`;
    }).filter(Boolean);
    const shown = pieces.length > 6 ? [...pieces.slice(0, 4), "…", pieces.at(-1)] : pieces;
    const name = `Thread ${thread} (warp ${Math.floor(thread / LANES)}, lane ${thread % LANES})`;
    if (thread >= shape.blockSize) return `${name} has no element of its own.`;
    if (pieces.length === 0) return `${name} is masked.`;
    const isOne = pieces.length === 1 && !pieces[0].includes(" ");
    return `${name} loads ${isOne ? "offset" : "offsets"} ${shown.join(", ")}.`;
  }

  function tileCard(shape, program) {
    const start = program * shape.blockSize, inside = insideOf(shape, program);
    const readout = make("p", {class: "readout"});
    const slider = make("input", {type: "range", max: shape.threads - 1, oninput: () => follow(slider.valueAsNumber)});
    const follow = (thread) => {
      boxes.forEach((box, i) => box.classList.toggle("pointed", i % shape.threads === thread));
      slider.value = thread;
      slider.ariaValueText = readout.textContent = describeThread(shape, start, thread);
    };
    const boxes = range(shape.blockSize / shape.perLoad).map((i) => {
      const thread = i % shape.threads;
      return make("span",
        {class: "load", style: hueOf(Math.floor(thread / LANES)), onpointerenter: () => follow(thread)},
        range(shape.perLoad).map((k) => make("i", {class: i * shape.perLoad + k < inside ? "cell" : "cell masked"})));
    });
    follow(0);
    return make("div", {class: "card"},
      make("h3", {}, `Program ${program}: offsets ${start} to ${start + shape.blockSize - 1}`),
      make("p", {class: "inside faint"}, `${counted(inside, "element")} inside the array, ${shape.blockSize - inside} masked.`),
      make("div", {class: "tile", "aria-hidden": true}, boxes),
      legend([["", "A box is one thread's load. A row is one warp's request, in that warp's colour."],
        ["masked", "Masked"]]),
      make("label", {class: "follow"}, "Follow a thread", slider),
      readout);
  }

  function warpsTable(settings) {
    const row = (tag, cells, attributes = {}) => make("tr", attributes, cells.map((cell) => make(tag, {}, cell)));
    const rows = WARP_COUNTS.map((warps) => shapeOf({...settings, warps})).map((shape) => row("td",
      [`${shape.warps}`, `${shape.threads}`, `${shape.perThread}`, `${shape.loads} × ${shape.loadBytes} B`,
        make("code", {}, shape.instruction)],
      {class: shape.warps === settings.warps ? "chosen" : ""}));
    return make("div", {class: "scroll"}, make("table", {id: "by-warps"},
      make("thead", {}, row("th", ["num_warps", "Threads", "Elements per thread", "Loads per thread", "In PTX"])),
      make("tbody", {}, rows)));
  }

  function drawProgram(shape, program) {
    redraw(explored, programButtons(shape, program), tileCard(shape, program));
  }

  function draw() {
    const values = new FormData(form);
    keepInAddress(values);
    drawn.hidden = !form.checkValidity();
    if (drawn.hidden) {
      counts.replaceChildren(make("p", {class: "callout bad"}, "n must be a whole number from 1 to 2147483647."));
      return;
    }
    const settings = Object.fromEntries([...values].map(([name, value]) => [name, Number(value)]));
    const shape = shapeOf(settings);
    counts.replaceChildren(figures(shape), ...remarks(shape));
    drawProgram(shape, shape.programs - 1);  // The one with a mask.
    compared.replaceChildren(warpsTable(settings));
  }

  const address = new URLSearchParams(location.search);
  for (const field of form.elements) {
    const value = address.get(field.name);
    if (value !== null && (!field.options || [...field.options].some((each) => each.value === value))) field.value = value;
  }
  form.addEventListener("input", draw);
  form.addEventListener("submit", (event) => event.preventDefault());
  draw();
})();
