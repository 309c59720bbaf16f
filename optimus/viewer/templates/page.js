"use strict";

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(find("#data")?.textContent ?? "null");
const spoken = (name) => name.replaceAll("_", " ");

// Strings become text nodes. The page's policy refuses any that is set as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function fits(text, query) {
  const plain = spoken(text).toLowerCase();
  return spoken(query).toLowerCase().split(/\s+/).every((word) => plain.includes(word));
}

function reveal(hash) {
  const entry = document.getElementById(hash.slice(1));
  if (!entry?.matches(".entry")) return;
  Object.assign(entry, { open: true, hidden: false }).scrollIntoView();
}

for (const sieve of findAll(".sieve")) {
  const entries = findAll(".entry", sieve.parentElement);
  const sift = () => {
    const query = find("[type=search]", sieve).value;
    const failedOnly = find("[type=checkbox]", sieve)?.checked;
    for (const entry of entries) {
      entry.hidden = !fits(find("summary", entry).textContent, query) || (failedOnly && !entry.matches(".failed"));
    }
    find("output", sieve).value = `${entries.filter((entry) => !entry.hidden).length} of ${entries.length}`;
  };
  sieve.addEventListener("input", sift);
  sift();
}

addEventListener("click", ({ target }) => {
  reveal(target.closest("a")?.getAttribute("href") ?? "");
  if (target.matches(".command button")) {
    getSelection().selectAllChildren(target.previousElementSibling); // to copy by hand, if the clipboard is refused
    navigator.clipboard?.writeText(target.previousElementSibling.textContent).catch(() => {});
  }
});
reveal(location.hash);
