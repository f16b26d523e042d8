// The fleet: totals, the map, and the chosen sled beside it.

import { call } from "../api.js";
import { h, patch } from "../dom.js";
import { SledMap } from "../fleet/map.js";
import { legend, measures, statesOf } from "../fleet/scale.js";
import { sledDetails } from "../fleet/sled.js";
import { counted, number, resources, words } from "../format.js";
import { currentRoute, navigate, remember } from "../route.js";
import { empty, gauge, heading } from "../widgets.js";

/** @import {Capacity, MappedSled, View} from "../types.js" */

const searchDelayMs = 120;
const freshMs = 5000;

/** @returns {View} */
export function fleetView() {
  /** @type {MappedSled[] | null} */
  let sleds = null;
  let chosen = "";
  let typing = 0;
  let readAt = -Infinity;

  const totals = h("section", { class: "totals", "aria-label": "Totals" });
  const key = h("div", { class: "legend" });
  const found = h("span", { class: "muted", role: "status" });
  const nothing = h("div");
  const readout = h("span", { class: "readout", "aria-hidden": "true" });
  const map = new SledMap(open, (description) => patch(readout, description));
  const search = h("input", {
    type: "search", name: "q", maxlength: 253, placeholder: "Find a sled, zone/rack or state", "aria-label": "Find sleds",
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(() => element.isConnected && find(search.value), searchDelayMs);
    },
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      if (event.key !== "Enter") return;
      find(search.value);
      map.focus();
    },
  });
  const radios = measures.map(({ key }) => h("input", {
    type: "radio", name: "by", value: key,
    onchange() {
      remember({ by: key });
      draw();
    },
  }));
  const title = h("h2", { id: "sled-name" });
  const details = h("div");
  const panel = h("aside", { class: "card panel", tabindex: -1, hidden: true, "aria-labelledby": "sled-name" },
    h("div", { class: "split" }, title, h("button", { type: "button", onclick: close }, "Close")), details);

  const element = h("div", { class: "fleet" },
    h("div", { class: "overview" },
      heading("Fleet", "What is reserved, by zone, rack and sled."),
      totals,
      h("section", { class: "card", "aria-label": "Map" },
        h("div", { class: "toolbar" }, search, found,
          h("div", { class: "segments", role: "radiogroup", "aria-label": "Colour by" },
            measures.map(({ label }, i) => h("label", {}, radios[i], label)))),
        key, map.element, nothing,
        h("div", { class: "footer" }, readout,
          h("span", { id: "map-keys", class: "muted" }, "Arrow keys move, Enter opens, / searches")))),
    panel);

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.target === search || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && chosen) close();
    if (event.key === "/") {
      event.preventDefault();
      search.select();
      search.focus();
    }
  }

  /** @param {string} name */
  function open(name) {
    showPanel(name);
    navigate({ sled: name });
    panel.focus({ preventScroll: true });
  }

  function close() {
    showPanel("");
    navigate({ sled: null });
    map.focus();
  }

  /** @param {string} name */
  function showPanel(name) {
    if (name !== chosen) details.replaceChildren(h("p", { class: "muted" }, "Loading…"));
    chosen = name;
    patch(title, name);
    panel.hidden = !name;
  }

  /** @param {string} text */
  function find(text) {
    if (search.value !== text) search.value = text;
    remember({ q: text });
    draw();
  }

  function draw() {
    if (!sleds) return;
    const { params } = currentRoute();
    const measure = measures.find(({ key }) => key === params.get("by")) ?? measures[0];
    const matches = matching(sleds, params.get("q") ?? "");
    radios[measures.indexOf(measure)].checked = true;
    patch(key, legend(sleds, measure, find));
    patch(found, `${matches.length < sleds.length ? `${number(matches.length)} of ` : ""}${counted(sleds.length, "sled")}`);
    patch(nothing, matches.length === 0 && (sleds.length > 0
      ? empty("No sled matches", "Search by name, by zone/rack, or by a state such as cordoned.")
      : empty("No sleds yet", "Start ", h("code", {}, "sled-agent"), " on a host, or run ", h("code", {}, "schedctl sled import"), ".")));
    map.draw(matches, measure);
    map.select(chosen);
  }

  /** @param {AbortSignal} signal */
  async function readFleet(signal) {
    const [fleet, capacity] = await Promise.all([call("fleet-map", {}, signal), call("capacity", {}, signal)]);
    sleds = fleet.sleds.sort(byPlace);
    readAt = performance.now();
    patch(totals, gauges(capacity));
    draw();
  }

  return {
    element,
    onkeydown,
    async load(params, signal, navigated) {
      if (navigated) search.value = params.get("q") ?? "";
      showPanel(params.get("sled") ?? "");
      if (navigated) draw();
      // Going from sled to sled does not read the whole fleet each time.
      const fresh = navigated && performance.now() - readAt < freshMs;
      await Promise.all([
        chosen && sledDetails(chosen, signal).then((content) => patch(details, content)),
        !fresh && readFleet(signal),
      ]);
    },
  };
}

const { compare } = new Intl.Collator("en", { numeric: true });

/** Puts r2 before r10, as they stand on the floor. @param {MappedSled} a @param {MappedSled} b */
const byPlace = (a, b) => compare(a.zone, b.zone) || compare(a.rack, b.rack) || compare(a.name, b.name);

/** The sleds whose name, place or states hold every word of the text. @param {MappedSled[]} sleds @param {string} text */
function matching(sleds, text) {
  const terms = words(text.toLowerCase()).split(/\s+/).filter(Boolean);
  if (terms.length === 0) return sleds;
  return sleds.filter((sled) => {
    const known = words([sled.name, `${sled.zone}/${sled.rack}`, ...statesOf(sled)].join(" ").toLowerCase());
    return terms.every((term) => known.includes(term));
  });
}

/** @param {Capacity} capacity */
function gauges({ sleds, open_sleds: open, total, reserved, free, largest_free: largest }) {
  return sleds > 0 && [
    gauge("Open sleds", open, sleds, number, `${number(sleds - open)} closed to new instances`),
    resources.filter(({ field }) => total[field] > 0).map(({ field, label, format }) =>
      gauge(label, reserved[field], total[field], format, `${format(free[field])} free`, `largest hole ${format(largest[field])}`)),
  ];
}
