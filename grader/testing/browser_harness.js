// What the script of a browser test can use. It runs in a page of its own, with the page under test
// in a frame that fills the window, so that it outlives each page that it opens.
const awaited = [];
let frame;

// A command of the DevTools protocol, which browser.cc passes on.
const devtools = (method, params = {}) => new Promise((resolve) => {
  awaited.push(resolve);
  tellTest(JSON.stringify({method, params}));
});

async function run(script) {
  document.documentElement.style.colorScheme = "light dark";
  await devtools("Emulation.setFocusEmulationEnabled", {enabled: true});
  const result = await script().catch((error) => `thrown: ${error.stack ?? error}`);
  tellTest(JSON.stringify({result: `${result}`}));
}

// Waiting.

// A page sees its new size in one frame and answers in the next, after this script's turn in it.
async function settled() {
  for (let i = 0; i < 3; ++i) await new Promise(requestAnimationFrame);
}

async function until(condition) {
  for (const end = Date.now() + 60000; !condition(); await settled()) {
    if (Date.now() > end) throw new Error(`never true: ${condition}`);
  }
}

// Pages. Each of open, follow and back gives the new document.

async function resize(width, height = 800) {
  if (innerWidth === width && innerHeight === height) return;
  await devtools("Emulation.setDeviceMetricsOverride", {width, height, deviceScaleFactor: 1, mobile: false});
  await until(() => innerWidth === width && innerHeight === height);
  await settled();
}

// `action` leads to another page.
async function follow(action) {
  const loaded = new Promise((resolve) => { frame.onload = resolve; });
  await action();
  await loaded;
  frame.contentWindow.focus();
  await settled();
  return frame.contentDocument;
}

async function open(url, width = 1200, height = 800) {
  frame?.remove();
  await resize(width, height);
  frame = document.createElement("iframe");
  frame.style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
  frame.src = url;
  return follow(() => document.body.append(frame));
}

const back = () => follow(() => history.back());

// The system's theme: "light" or "dark".
async function prefer(value) {
  await devtools("Emulation.setEmulatedMedia", {features: [{name: "prefers-color-scheme", value}]});
  await settled();
}

// Input, which the browser takes for a person's.

const KEY_CODES = {
  Backspace: 8, Tab: 9, Enter: 13, Escape: 27, " ": 32, End: 35, Home: 36,
  ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
};

// keys("Tab", "Shift+Tab", "Enter", "a")
async function keys(...names) {
  for (const name of names) {
    const key = name.replace(/^Shift\+/, "");
    const event = {key, windowsVirtualKeyCode: KEY_CODES[key], modifiers: key === name ? 0 : 8};
    const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
    await devtools("Input.dispatchKeyEvent", {type: "keyDown", text, ...event});
    await devtools("Input.dispatchKeyEvent", {type: "keyUp", ...event});
  }
  await settled();
}

async function type(text) {
  await devtools("Input.insertText", {text});
  await settled();
}

async function middleOf(element) {
  if (!inView(element)) element.scrollIntoView({block: "center", inline: "nearest"});
  await settled();
  const box = element.getClientRects()[0];
  return {x: box.x + box.width / 2, y: box.y + box.height / 2};
}

async function hover(element) {
  await devtools("Input.dispatchMouseEvent", {type: "mouseMoved", ...await middleOf(element)});
  await settled();
}

async function click(element) {
  const event = {button: "left", clickCount: 1, ...await middleOf(element)};
  for (const type of ["mousePressed", "mouseReleased"]) await devtools("Input.dispatchMouseEvent", {type, ...event});
  await settled();
}

async function tap(element) {
  await devtools("Input.dispatchTouchEvent", {type: "touchStart", touchPoints: [await middleOf(element)]});
  await devtools("Input.dispatchTouchEvent", {type: "touchEnd", touchPoints: []});
  await settled();
}

// Looking.

const texts = (page, selector) => [...page.querySelectorAll(selector)].map((each) => each.textContent);
const press = (page, label) => [...page.querySelectorAll("button")].find((each) => each.textContent.includes(label)).click();
const overflow = (page) => page.documentElement.scrollWidth - page.documentElement.clientWidth;

// Whether its middle is on the screen, with nothing over it.
function inView(element) {
  const box = element.getClientRects()[0];
  return box !== undefined &&
    element.contains(element.ownerDocument.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}

// From 0 to 255: the brightness on the screen, just inside the middle of its left edge.
async function brightnessOf(element) {
  const {y} = await middleOf(element);
  const clip = {x: element.getBoundingClientRect().left + 2, y, width: 1, height: 1, scale: 1};
  const image = new Image(), canvas = new OffscreenCanvas(1, 1).getContext("2d");
  image.src = `data:image/png;base64,${(await devtools("Page.captureScreenshot", {clip})).data}`;
  await image.decode();
  canvas.drawImage(image, 0, 0);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return (red + green + blue) / 3;
}

// Whatever scrolls sideways but shows no sign of it, or is out of the keyboard's reach.
function unsignedScrollers(page) {
  const style = (box, part) => page.defaultView.getComputedStyle(box, part);
  const signed = (box) => ["::before", "::after"].some((part) => style(box, part).content.includes("→"));
  return [...page.body.querySelectorAll("*")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1 && ["auto", "scroll"].includes(style(box).overflowX))
    .filter((box) => !signed(box) || box.getAttribute("tabindex") !== "0")
    .map((box) => `${box.localName}.${box.className}`);
}
