// Keeps the selection (a launch, a line, an access, a block and a thread), and shows it in the
// source and in the inspector. That stands beside the source, or under the line on a narrow screen.
const workbench = (() => {
  const host = document.querySelector(".workbench"), {launches, kernels} = runData;
  if (!host || launches.length === 0) return null;
  const rows = [...host.querySelectorAll(".line")], narrow = matchMedia("(max-width: 62rem)");
  const memory = make("div", {class: "memory"}), ptx = make("div", {class: "ptx"});
  const inspector = make("div", {class: "card inspector"}, memory, ptx);
  const speaker = make("p", {class: "unseen", "aria-live": "polite"});
  const selection = {launch: launches[0], line: 0, access: null, block: null, turn: null, thread: null, isWhole: false};

  const touches = (launch, line) => launch.accesses.some((access) => isOnLine(access, line));
  const compiles = (launch, line) => kernels[launch.kernel]?.groups.some((group) => group.line === line);
  const costOf = (launch, access) =>
    Math.max(...launch.blocks.flatMap((block) => requestsOf(block, access)).map((each) => (each.faulted ? Infinity : each.cost)));
  const mostTelling = (launch, accesses) =>
    accesses.reduce((best, each) => (costOf(launch, each) > costOf(launch, best) ? each : best), accesses[0]) ?? null;

  // The same launch, or else one of the same kernel, unless only another can draw the line.
  function launchFor(line) {
    const {launch} = selection;
    const inOrder = [launch, ...launches.filter((each) => each.name === launch.name), ...launches];
    const isListing = selection.isWhole && compiles(launch, line);
    return isListing ? launch : inOrder.find((each) => touches(each, line)) ?? inOrder.find((each) => compiles(each, line)) ?? launch;
  }

  // Fills in what `changes` leaves open. A thread that is followed stays, with its block if it can.
  function settle(changes) {
    const before = {...selection}, launch = changes.launch ?? ("line" in changes ? launchFor(changes.line) : before.launch);
    Object.assign(selection, launch === before.launch ? {} : {block: null, thread: null}, changes, {launch});
    if (!("line" in changes) && !touches(launch, selection.line) && launch !== before.launch) selection.line = 0;
    selection.line ||= mostTelling(launch, launch.accesses)?.line ?? kernels[launch.kernel]?.groups.find(({line}) => line)?.line ?? 1;
    const here = launch.accesses.filter((access) => isOnLine(access, selection.line));
    if (!here.includes(selection.access)) selection.access = mostTelling(launch, here);
    const {access, block, thread} = selection;
    if (access !== before.access || block !== before.block) selection.turn = null;
    const wasThere = (each) => requestsOf(each, access).length > 0;
    if (!access || "block" in changes || (block && (wasThere(block) || thread !== null))) return;
    selection.block = launch.blocks.find((each) => requestsOf(each, access).some((request) => request.faulted)) ?? launch.blocks.find(wasThere);
  }

  function annotate() {
    const trail = trailOf(selection), {launch, thread} = selection;
    rows.forEach((row, i) => {
      row.classList.toggle("chosen", i + 1 === selection.line);
      row.querySelector("button")?.setAttribute("aria-pressed", i + 1 === selection.line);
      row.querySelector(".remarks")?.remove();
      const remarks = [
        ...(launch.traffic[i + 1] ?? []).map((text) => make("span", {class: "chip"}, text)),
        ...trail.filter(({access}) => access.line === i + 1).map(({text, tone}) =>
          make("span", {class: `chip followed ${tone}`}, `${threadName(launch, thread)} ${text}`)),
      ];
      if (remarks.length > 0) row.append(make("span", {class: "remarks chips"}, remarks));
    });
    speaker.textContent = thread === null ? ""
      : [threadName(launch, thread), ...trail.map(({access, text}) => `line ${access.line}: ${text}`)].join(". ");
  }

  function draw() {
    const focused = document.activeElement, key = inspector.contains(focused) && focused.dataset.focus;
    const parent = narrow.matches ? rows[selection.line - 1] ?? rows.at(-1) : host.firstElementChild;
    if (inspector.previousElementSibling !== parent) parent.after(inspector);
    menu.value = launches.indexOf(selection.launch);
    shape.textContent = selection.launch.shape;
    annotate();
    memory.hidden = !selection.access;
    if (selection.access) redraw(memory, ...memoryPane(selection, select));
    ptxPane(ptx, selection, select);
    if (key) inspector.querySelector(`[data-focus="${key}"]`)?.focus({preventScroll: true});
  }

  // The selected line comes into sight. If it is `anchored`, it stays where it was on the screen.
  function select(changes, {anchored = false} = {}) {
    const topOf = () => rows[changes.line - 1]?.getBoundingClientRect().top ?? 0, top = topOf();
    settle(changes);
    draw();
    if (anchored) scrollBy(0, topOf() - top);
    if (!("line" in changes) && !("launch" in changes)) return;
    const row = rows[selection.line - 1], isLow = row?.getBoundingClientRect().top > innerHeight / 2;
    if (!("line" in changes) && narrow.matches) return;
    row?.scrollIntoView({block: narrow.matches && (isLow || !anchored) ? "start" : "nearest"});
  }

  // From the numbers that run_page_spot.cc writes.
  function changesOf({launch: number, line, access, block, thread}) {
    const launch = launches[number];
    if (access === undefined) return launch ? {launch, line} : {line};
    return {launch, line, access: launch.accesses[access], block: launch.blocks[block], thread: thread ?? null};
  }

  const menu = make("select", {"aria-label": "The launch that is drawn", onchange: () => select({launch: launches[menu.value]})},
    launches.map((launch, value) => make("option", {value},
      launch.name + (launch.shape ? launch.case && `, with ${launch.case}` : ", which was not run"))));
  const shape = make("span", {class: "faint"});
  host.before(make("p", {class: "launch"}, menu, shape),
    make("p", {class: "caption"}, "Select a line to see what it does with memory, and its PTX. The counts are for this launch."), speaker);

  rows.forEach((row, i) => {
    const line = i + 1, isMemory = launches.some((launch) => touches(launch, line));
    if (!isMemory && !launches.some((launch) => compiles(launch, line))) return;
    row.classList.add("live");
    row.firstElementChild.replaceChildren(
      make("button", {type: "button", class: isMemory ? "touches" : "", "aria-label": `Line ${line}`}, `${line}`));
    row.addEventListener("click", ({target}) => {
      if (target.closest("button") || (!target.closest("a") && getSelection().isCollapsed)) select({line}, {anchored: true});
    });
  });
  narrow.addEventListener("change", draw);

  const start = changesOf(JSON.parse(document.getElementById("start").dataset.select ?? "{}"));
  const hasPicture = start.line > 0 && launches.some((launch) => touches(launch, start.line) || compiles(launch, start.line));
  settle(hasPicture ? start : {launch: start.launch ?? launches[0]});
  draw();

  // Shows a place that a finding names, and takes the keyboard there.
  function visit(changes) {
    select(changes);
    if (!narrow.matches) rows[selection.line - 1]?.scrollIntoView({block: "center"});
    (memory.hidden ? rows[selection.line - 1]?.querySelector("button") : memory.querySelector(".threads"))?.focus({preventScroll: true});
  }
  return {changesOf, visit};
})();
