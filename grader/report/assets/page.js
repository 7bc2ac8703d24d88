// Runs before the body is drawn, so that a chosen theme does not flash.
"use strict";

// make("p", {class: "faint"}, "text", child). Strings become text, never markup.
function make(tag, attributes = {}, ...children) {
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}

const range = (count) => Array.from({length: count}, (_, i) => i);
const counted = (count, noun, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;

// Replaces what `host` holds, and keeps the keyboard's focus on the button in the same place.
function redraw(host, ...children) {
  const buttons = () => [...host.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  host.replaceChildren(...children);
  buttons()[focused]?.focus({preventScroll: true});
}

// A row of buttons of which one is pressed.
function choices(labels, chosen, choose) {
  return make("div", {class: "choices"}, labels.map((label, i) =>
    make("button", {type: "button", "aria-pressed": i === chosen, onclick: () => choose(i)}, label)));
}

// [class, meaning] pairs, for the cells of a picture.
function legend(entries) {
  return make("p", {class: "legend"}, entries.map(([kind, meaning]) =>
    make("span", {}, make("i", {class: `cell ${kind}`}), meaning)));
}

(() => {
  const root = document.documentElement;
  const key = "warpschool-theme";
  // Some browsers refuse storage to local files; the choice then lasts for one page.
  const store = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };
  root.style.colorScheme = store((storage) => storage.getItem(key)) ?? "";
  document.addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.style.colorScheme = (root.style.colorScheme || usual) === "dark" ? "light" : "dark";
    store((storage) => storage.setItem(key, root.style.colorScheme));
  });
})();

// Marks each box that scrolls sideways, for page.css to draw a sign on it, and lets Tab stop there.
(() => {
  const boxes = () => [...document.querySelectorAll("pre, .scroll, .sideways, .wiring, .top nav")];

  function hiddenSides(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden <= 1) return "";
    if (box.scrollLeft < 1) return "right";
    return box.scrollLeft < hidden - 1 ? "left right" : "left";
  }

  function mark(box, sides) {
    if ((box.dataset.more ?? "") === sides) return;
    const attributes = {"data-more": sides, tabindex: 0};
    if (box.localName !== "nav") Object.assign(attributes, {role: "group", "aria-label": "Scrolls sideways"});
    for (const [name, value] of Object.entries(attributes)) {
      if (sides) box.setAttribute(name, value);
      else box.removeAttribute(name);
    }
  }

  let isDue = false;
  const sizes = new ResizeObserver(markSoon), watched = new WeakSet();

  // Measures all before it marks any, so that the page is laid out once.
  function markAll() {
    isDue = false;
    for (const [box, sides] of boxes().map((each) => [each, hiddenSides(each)])) {
      mark(box, sides);
      if (!watched.has(box)) sizes.observe(box);
      watched.add(box);
    }
  }

  function markSoon() {
    if (!isDue) requestAnimationFrame(markAll);
    isDue = true;
  }

  document.addEventListener("scroll", ({target}) => {
    if (target.dataset?.more) mark(target, hiddenSides(target));
  }, true);
  document.addEventListener("DOMContentLoaded", () => {
    markAll();
    new MutationObserver(markSoon).observe(document.body, {childList: true, subtree: true});
  });
})();
