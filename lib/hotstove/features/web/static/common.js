"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

// A browser may refuse storage. Values then last as long as the page.
function storage(name) {
  const fallback = new Map();
  return {
    get(key) {
      try { return window[name].getItem(key); } catch { return fallback.get(key) ?? null; }
    },
    set(key, value) {
      fallback.set(key, value);
      try { value === null ? window[name].removeItem(key) : window[name].setItem(key, value); } catch {}
    },
  };
}
const inBrowser = storage("localStorage");
const inTab = storage("sessionStorage");

if (inBrowser.get("theme")) document.documentElement.dataset.theme = inBrowser.get("theme");
