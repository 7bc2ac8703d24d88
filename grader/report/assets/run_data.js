// The launches and listings that run_page_data.cc wrote, and the names of things in them.
const LANES = 32;

const runData = (() => {
  const script = document.getElementById("run-data");
  const data = script ? JSON.parse(script.textContent) : {launches: [], kernels: []};
  for (const launch of data.launches) {
    launch.threads = launch.size[0] * launch.size[1] * launch.size[2];
    for (const block of launch.blocks) {
      block.requests = block.requests.map(([access, warp, turn, turns, cost, start, pattern, faulted, unset, runs]) => ({
        access: launch.accesses[access], block: block.name, warp, turn, turns, cost, faulted, unset, runs,
        offsets: data.patterns[pattern].map((distance) => (distance === null ? null : start + distance)),
      }));
    }
  }
  // A kernel that was never launched still has its PTX.
  data.kernels.forEach(({name}, kernel) => {
    if (data.launches.some((launch) => launch.kernel === kernel)) return;
    data.launches.push({name, kernel, case: "", shape: "", accesses: [], blocks: [], traffic: {}});
  });
  return data;
})();

const hasLane = (mask, lane) => ((mask >>> lane) & 1) === 1;
const activeLanes = (request) => range(LANES).filter((lane) => request.offsets[lane] !== null);
const isOnLine = (access, line) => access.line === line || access.caller === line;
const requestsOf = (block, access) => block.requests.filter((request) => request.access === access);
const requestsOfThread = (requests, thread) => requests.filter((request) =>
  request.warp === Math.floor(thread / LANES) && request.offsets[thread % LANES] !== null);

// What threadIdx holds, with a coordinate for each axis of the block: as results/index.h writes it.
function threadName({size: [width, height, depth]}, thread) {
  const index = [thread % width, Math.floor(thread / width) % height, Math.floor(thread / (width * height))];
  if (depth === 1 && height === 1) return `thread ${index[0]}`;
  return `thread (${index.slice(0, depth > 1 ? 3 : 2).join(", ")})`;
}

// A null or a host pointer leads to no buffer, and its offsets are addresses.
const leadsNowhere = ({buffer}) => buffer === "";

function accessName(access) {
  const {kind, space, buffer} = access, verb = {load: "load from", store: "store to", atomic: "atomic on"}[kind];
  if (leadsNowhere(access)) return `${verb} an invalid address`;
  return `${verb} ${space === "shared" && !buffer.includes("shared") ? "shared " : ""}${buffer}`;
}

// The first and the last element of each range that a lane touches.
function elementsOf(request, lane) {
  const {elementSize, width} = request.access;
  const runs = request.runs?.length ? request.runs : [[request.offsets[lane], width]];
  return runs.map(([offset, size]) => [offset, offset + size - 1].map((byte) => Math.floor(byte / elementSize)));
}

const spanText = ([first, last]) => (first === last ? `${first}` : `${first}..${last}`);
const spanOfAll = (spans) => spans.reduce((all, span) => [Math.min(all[0], span[0]), Math.max(all[1], span[1])]);

// "out[7]", "c[0..3], [130..133]". A buffer with no name has a description instead.
function elementsText(access, spans, most = 4) {
  const {buffer, elementSize} = access, joined = [];
  if (leadsNowhere(access)) return `address 0x${BigInt.asUintN(64, BigInt(spans[0][0] * elementSize)).toString(16)}`;
  for (const [first, last] of spans) {
    const before = joined.at(-1);
    if (before && first >= before[0] && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else joined.push([first, last]);
  }
  const isNamed = !buffer.includes(" ");
  const texts = joined.map((span) => (isNamed ? `[${spanText(span)}]` : spanText(span)));
  if (texts.length > most) texts.splice(most - 1, texts.length - most, "…");
  return isNamed ? buffer + texts.join(", ") : `index ${texts.join(", ")} of ${buffer}`;
}

// "outside", "faulted" (misaligned, or through a bad pointer), "unset" or "".
function troubleOf(request, lane) {
  if (!hasLane(request.faulted, lane)) return hasLane(request.unset, lane) ? "unset" : "";
  if (leadsNowhere(request.access)) return "faulted";
  const {bytes, width} = request.access, offset = request.offsets[lane];
  return offset < 0 || offset + (request.runs[0]?.[1] ?? width) > bytes ? "outside" : "faulted";
}

const TROUBLES = {outside: "outside the array", faulted: "with a bad address", unset: "before anything was stored there"};
const hueAt = (share) => `--hue:${Math.round(165 + 125 * share)}`;
