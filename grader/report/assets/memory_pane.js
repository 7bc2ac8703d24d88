// What the selected line does with memory, and the selected thread on all its lines.

// In the order in which the thread first came to each access.
function trailOf({block, thread}) {
  if (thread === null || !block) return [];
  const own = requestsOfThread(block.requests, thread), lane = thread % LANES;
  return [...new Set(own.map((request) => request.access))].map((access) => {
    const requests = own.filter((request) => request.access === access);
    const ofWarp = requestsOf(block, access).filter((request) => request.warp === requests[0].warp);
    const troubled = requests.find((request) => troubleOf(request, lane));
    const verb = {load: "loads", store: "stores to", atomic: "updates"}[access.kind];
    return {
      access,
      tone: !troubled ? "" : troubleOf(troubled, lane) === "unset" ? "warn" : "bad",
      text: `${verb} ${elementsText(access, requests.flatMap((request) => elementsOf(request, lane)))}` +
        (ofWarp.length < ofWarp[0].turns ? " in the requests that were recorded" : "") +
        (troubled && !leadsNowhere(access) ? `, ${requests.every((request) => troubleOf(request, lane)) ? "" : "in part "}${TROUBLES[troubleOf(troubled, lane)]}` : ""),
    };
  });
}

const memoryPane = (() => {
  const button = (text, label, onclick) =>
    make("button", {type: "button", "aria-label": label, title: label, "data-focus": label, onclick}, text);

  function stepper(noun, text, values, value, choose) {
    const step = (by) => () => choose(values.at((values.indexOf(value) + by) % values.length));
    return make("div", {class: "choices stepper"},
      button("‹", `Previous ${noun}`, step(-1)), button("›", `Next ${noun}`, step(1)), make("b", {}, text));
  }

  function accessChoices({launch, line, access}, select) {
    const here = launch.accesses.filter((each) => isOnLine(each, line));
    const differs = (each, field) => here.some((other) => accessName(other) === accessName(each) && other[field] !== each[field]);
    const name = (each) => accessName(each) + (differs(each, "width") ? `, ${counted(each.width, "byte")}` : "") +
      (each.line !== line ? `, on line ${each.line}` : differs(each, "caller") ? `, called from line ${each.caller}` : "");
    // Buffers from malloc share a name, and so do the copies of a shared variable in a cluster.
    const names = here.map(name), number = (text, i) => names.slice(0, i + 1).filter((other) => other === text).length;
    const labels = names.map((text, i) => (names.indexOf(text) === names.lastIndexOf(text) ? text : `${text} (${number(text, i)})`));
    return choices(labels, here.indexOf(access), (i) => select({access: here[i]}));
  }

  function blockChoices({launch, block, access}, select) {
    const name = (each) => each.name + (each.place && `, the ${each.place}`) +
      (requestsOf(each, access).some((request) => request.faulted) ? " ✗" : "");
    return choices(launch.blocks.map(name), launch.blocks.indexOf(block), (i) => select({block: launch.blocks[i]}));
  }

  function turnStepper({block, access, turn}, select) {
    const turns = [...new Set(requestsOf(block, access).map((request) => request.turn))].sort((a, b) => a - b);
    if (turns.length < 2) return "";
    const count = turns.at(-1) + 1;
    const text = turn === null ? `All requests of each warp (up to ${count})` : `Request ${turn + 1} of ${count}`;
    return stepper("request", text, [null, ...turns], turn, (next) => select({turn: next}));
  }

  function threadCard(selection, select) {
    const {launch, block, access, thread} = selection;
    if (thread === null) {
      return make("p", {class: "caption hint"}, "Select a cell, or use the arrow keys on the cells, to follow one thread through all its lines.",
        runData.isTriton ? " Triton chooses which thread has which elements of a tile." : "");
    }
    const steps = trailOf(selection).map((step) => make("li", {}, make("button", {
      type: "button", class: step.tone, "aria-current": step.access === access,
      "data-focus": `access ${launch.accesses.indexOf(step.access)}`,
      onclick: () => select({line: step.access.line, access: step.access, block}),
    }, make("i", {}, `line ${step.access.line}`), make("span", {}, step.text))));
    return make("div", {class: "trail"},
      stepper("thread", `${block.name}, ${threadName(launch, thread)}`, range(launch.threads), thread, (next) => select({thread: next})),
      steps.length > 0 ? make("ol", {}, steps) : make("p", {class: "caption"}, "It touches no memory."));
  }

  // Of the selected thread if it has one: a request that went wrong, or else the costliest.
  function requestToWire({block, access, turn, thread}) {
    const all = requestsOf(block, access).filter((request) => turn === null || request.turn === turn);
    const own = thread === null ? [] : requestsOfThread(all, thread), among = own.length > 0 ? own : all;
    const request = among.find((each) => each.faulted) ?? among.reduce((best, each) => (each.cost > best.cost ? each : best), among[0]);
    return request ? requestPicture(request, own.length > 0 ? thread % LANES : null) : "";
  }

  return (selection, select) => [
    make("div", {class: "heading"}, make("h3", {}, `Line ${selection.line}`), accessChoices(selection, select)),
    blockChoices(selection, select),
    blockPicture(selection, (thread) => select({thread})),
    threadCard(selection, select),
    turnStepper(selection, select),
    requestToWire(selection),
  ];
})();
