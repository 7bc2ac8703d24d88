// One block at one access: a row for each warp, and a cell for each thread.
const blockPicture = (() => {
  // With `turn` null, a thread is judged by all its requests.
  function stateOf(requests, thread, turn) {
    const ofWarp = requests.filter((request) => request.warp === Math.floor(thread / LANES));
    const chosen = ofWarp.filter((request) => turn === null || request.turn === turn);
    const own = requestsOfThread(chosen, thread), lane = thread % LANES;
    if (chosen.length === 0 && turn !== null && turn < ofWarp[0]?.turns) return {kind: "unknown", spans: []};
    if (own.length === 0) return {kind: "masked", spans: []};
    const troubles = own.map((request) => troubleOf(request, lane));
    return {
      kind: Object.keys(TROUBLES).find((trouble) => troubles.includes(trouble)) ?? "fine",
      spans: own.flatMap((request) => elementsOf(request, lane)),
    };
  }

  const MEANINGS = {
    fine: "taking part", masked: "not taking part", ...TROUBLES, unset: `loading ${TROUBLES.unset}`, unknown: "not recorded",
  };

  // The elements that the block asks for, to scale, with the array's ends among them.
  function reach(access, [first, last]) {
    const size = Math.floor(access.bytes / access.elementSize);
    const parts = [[first, Math.min(last, -1), "outside"], [Math.max(first, 0), Math.min(last, size - 1), "fine"],
      [Math.max(first, size), last, "outside"]].filter(([from, to]) => from <= to);
    return [
      make("div", {class: "reach"}, parts.map(([from, to, kind]) => make("i", {
        class: `cell ${kind}`, style: `flex-grow:${to - from + 1}`, title: elementsText(access, [[from, to]]),
      }))),
      make("p", {class: "caption"}, `The array is ${elementsText(access, [[0, size - 1]])}. ` +
        `This ${runData.isTriton ? "program" : "block"} asks for ${elementsText(access, [[first, last]])}.`),
    ];
  }

  function tally(states, access) {
    const count = (kind) => states.filter((state) => state.kind === kind).length;
    const overruns = count("outside") > 0;
    return make("div", {class: "tally"},
      legend(Object.entries(overruns ? {...MEANINGS, fine: "inside the array"} : MEANINGS)
        .filter(([kind]) => count(kind) > 0).map(([kind, meaning]) => [kind, `${counted(count(kind), "thread")} ${meaning}`])),
      overruns && access.bytes >= access.elementSize ? reach(access, spanOfAll(states.flatMap((state) => state.spans))) : "");
  }

  function moved(launch, thread, key) {
    const step = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -LANES, ArrowDown: LANES, Enter: 0, " ": 0}[key];
    if (key === "Home" || key === "End") return key === "Home" ? 0 : launch.threads - 1;
    if (step === undefined) return undefined;
    if (thread === null) return 0;
    return thread + step >= 0 && thread + step < launch.threads ? thread + step : thread;
  }

  // `choose` is given the thread that the mouse, a finger or the keyboard picks.
  return ({launch, block, access, turn = null, thread = null}, choose) => {
    const requests = requestsOf(block, access);
    const states = range(launch.threads).map((each) => stateOf(requests, each, turn));
    const starts = states.filter(({spans}) => spans.length > 0).map(({spans}) => spans[0][0]);
    const low = Math.min(...starts), extent = Math.max(1, Math.max(...starts) - low);
    // The shade follows the index, unless there is a fault to stand out.
    const isShaded = !requests.some((request) => request.faulted);
    const cell = (each) => {
      const {kind, spans} = states[each];
      return make("i", {
        class: `cell ${kind}${each === thread ? " chosen" : ""}`,
        style: isShaded && spans.length > 0 ? hueAt((spans[0][0] - low) / extent) : "",
        title: `${threadName(launch, each)}: ${spans.length > 0 ? elementsText(access, spans) : MEANINGS[kind]}`,
        "data-thread": each,
      });
    };
    const row = (warp) => {
      const threads = range(Math.min(LANES, launch.threads - warp * LANES)).map((lane) => warp * LANES + lane);
      const spans = threads.flatMap((each) => states[each].spans);
      return [make("span", {}, `${warp}`), make("span", {class: "lanes"}, threads.map(cell)),
        make("span", {}, spans.length > 0 && !leadsNowhere(access) ? spanText(spanOfAll(spans)).replace("..", "..\u200b") : "")];
    };
    const grid = make("div", {
      class: "threads", tabindex: 0, role: "application", "data-focus": "threads",
      "aria-label": `The threads of ${block.name}. The arrow keys choose one.`,
      onclick: ({target}) => target.dataset.thread && choose(Number(target.dataset.thread)),
      onkeydown: (event) => {
        const next = event.altKey || event.ctrlKey || event.metaKey ? undefined : moved(launch, thread, event.key);
        if (next === undefined) return;
        event.preventDefault();
        choose(next);
      },
    }, ["warp", "lanes 0 to 31", "index"].map((title) => make("b", {}, title)),
    range(Math.ceil(launch.threads / LANES)).flatMap(row));
    return make("div", {class: "block"}, grid, tally(states, access));
  };
})();
