// One warp's request: its lanes, wired to the sectors or the banks that serve them.
const requestPicture = (() => {
  const SECTOR_BYTES = 32, BANKS = 32, WORD_BYTES = 4, WIDTH = 448, PITCH = WIDTH / LANES, MEMORY_TOP = 66;
  const rect = (x, y, width, height, more = {}) => make("svg:rect", {x, y, width, height, rx: 1.5, ...more});
  const label = (x, y, text) => make("svg:text", {x, y}, text);
  const modulo = (value, divisor) => ((value % divisor) + divisor) % divisor;
  const addressOf = (request, lane) => request.offsets[lane] + request.access.base;
  const isNumbered = (place) => place % 4 === 0;

  // The sectors in order of address, side by side however far apart they are.
  function sectorLayout(request) {
    const {width} = request.access;
    const sectorOf = (lane) => Math.floor(addressOf(request, lane) / SECTOR_BYTES);
    const sectors = [...new Set(activeLanes(request).map(sectorOf))].sort((a, b) => a - b);
    const pitch = Math.min(WIDTH / sectors.length, WIDTH / 4), byte = (pitch - 4) / SECTOR_BYTES;
    const asked = new Set(activeLanes(request).map((lane) => request.offsets[lane])).size * width;
    const used = Math.round((100 * asked) / (sectors.length * SECTOR_BYTES));
    return {
      height: MEMORY_TOP + 20,
      summary: `${counted(sectors.length, "sector")} of 32 bytes for the ${counted(asked, "byte")} asked: ${used}% is used.`,
      backdrop: sectors.map((_, i) => rect(i * pitch + 0.7, MEMORY_TOP - 2, pitch - 1.4, 20, {class: "sector", rx: 3})),
      boxesOf: (lane) => [[
        sectors.indexOf(sectorOf(lane)) * pitch + 2.3 + modulo(addressOf(request, lane), SECTOR_BYTES) * byte,
        MEMORY_TOP, Math.max(1, width * byte - 0.6), 16,
      ]],
    };
  }

  // The cost takes lanes at one word to be served together, which atomics are not.
  function bankSummary({access, cost}, tallest) {
    const banks = `Each of the 32 banks serves one word at a time, and the busiest is asked for ${tallest}.`;
    if (access.kind === "atomic") return `${banks} Atomics on one word run one after another.`;
    return `${counted(cost, "wavefront")}. ${banks}${cost > tallest ? " A wide access is served for a part of the warp at a time." : ""}`;
  }

  // A column for each bank, in which the different words that it must serve pile up.
  function bankLayout(request) {
    const wordsOf = (lane) => range(Math.ceil(request.access.width / WORD_BYTES))
      .map((i) => Math.floor(addressOf(request, lane) / WORD_BYTES) + i);
    const words = [...new Set(activeLanes(request).flatMap(wordsOf))];
    const piles = range(BANKS).map((bank) => words.filter((word) => modulo(word, BANKS) === bank));
    const tallest = Math.max(...piles.map((pile) => pile.length)), level = Math.min(14, 96 / tallest);
    const bottom = MEMORY_TOP + tallest * level;
    return {
      height: bottom + 16,
      summary: bankSummary(request, tallest),
      backdrop: piles.flatMap((_, bank) => [
        rect(bank * PITCH + 1, MEMORY_TOP - 2, PITCH - 2, tallest * level + 3, {class: "sector", rx: 3}),
        isNumbered(bank) ? label((bank + 0.5) * PITCH, bottom + 14, `${bank}`) : "",
      ]),
      boxesOf: (lane) => wordsOf(lane).map((word) => {
        const bank = modulo(word, BANKS);
        return [bank * PITCH + 2.5, MEMORY_TOP + piles[bank].indexOf(word) * level, PITCH - 5, level - 0.7];
      }),
    };
  }

  function wiredLane(request, lane, layout, isChosen) {
    const x = (lane + 0.5) * PITCH;
    const head = [isNumbered(lane) ? label(x, 10, `${lane}`) : "", rect(x - 5.5, 14, 11, 11)];
    if (request.offsets[lane] === null) return make("svg:g", {}, head);
    const boxes = layout.boxesOf(lane), target = boxes[0][0] + boxes[0][2] / 2;
    const classes = `lane${hasLane(request.faulted, lane) ? " outside" : ""}${isChosen ? " chosen" : ""}`;
    return make("svg:g", {class: classes, style: hueAt(lane / LANES)},
      make("svg:title", {}, `lane ${lane}: ${elementsText(request.access, elementsOf(request, lane))}`),
      make("svg:path", {d: `M${x} 25C${x} 46 ${target} 44 ${target} ${MEMORY_TOP}`}),
      head, boxes.map((box) => rect(...box)));
  }

  // A bulk copy or a wgmma has no lanes: its ranges are drawn where they lie in the buffer.
  function bulkDrawing({access, runs}) {
    const [low, high] = spanOfAll([[0, access.bytes], ...runs.map(([offset, size]) => [offset, offset + size])]);
    const bar = (offset, size, more) =>
      rect((WIDTH * (offset - low)) / (high - low), 2, Math.max(1, (WIDTH * size) / (high - low)), 16, {...more, rx: 0});
    const bytes = runs.reduce((sum, [, size]) => sum + size, 0);
    return {
      title: "the whole buffer, and the part that is used",
      height: 20,
      summary: `${counted(bytes, "byte")} in ${counted(runs.length, "range")}, of the buffer's ${access.bytes}.`,
      shapes: [bar(0, access.bytes, {class: "sector"}), ...runs.map(([offset, size]) => make("svg:g",
        {class: offset < 0 || offset + size > access.bytes ? "lane outside" : "lane", style: hueAt(0.4)}, bar(offset, size)))],
    };
  }

  function lanesDrawing(request, chosenLane) {
    const isShared = request.access.space === "shared";
    const layout = isShared ? bankLayout(request) : sectorLayout(request);
    const lanes = range(LANES).map((lane) => wiredLane(request, lane, layout, lane === chosenLane));
    return {...layout, title: `lanes to ${isShared ? "banks" : "sectors"}`, shapes: [...layout.backdrop, ...lanes]};
  }

  return (request, chosenLane = null) => {
    if (!["global", "shared"].includes(request.access.space) || leadsNowhere(request.access)) return "";
    const {title, height, summary, shapes} = request.runs?.length ? bulkDrawing(request) : lanesDrawing(request, chosenLane);
    const turn = request.turns > 1 ? `, request ${request.turn + 1} of ${request.turns}` : "";
    return make("div", {class: "request"},
      make("p", {class: "caption"}, make("b", {}, `Warp ${request.warp} of ${request.block}${turn}`), `: ${title}`),
      make("svg:svg", {viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": summary}, shapes),
      make("p", {class: "caption cost"}, summary));
  };
})();
