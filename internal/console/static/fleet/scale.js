// What a sled's colour and mark mean.

import { h } from "../dom.js";
import { number, percent, words } from "../format.js";

/** @import {MappedSled, SledStatus} from "../types.js" */
/** @typedef {{key: string, label: string, use: (sled: MappedSled) => number | undefined}} Measure */

/** What the map can be coloured by. The first is the default. @type {Measure[]} */
export const measures = [
  { key: "fullest", label: "Fullest", use: (s) => Math.max(s.threads_used, s.ram_used, s.accelerators_used ?? 0) },
  { key: "threads", label: "Threads", use: (s) => s.threads_used },
  { key: "memory", label: "Memory", use: (s) => s.ram_used },
  { key: "accelerators", label: "Accelerators", use: (s) => s.accelerators_used },
];

const levels = [
  { upTo: 0, label: "Empty" },
  { upTo: 0.25, label: "≤ 25%" },
  { upTo: 0.5, label: "≤ 50%" },
  { upTo: 0.75, label: "≤ 75%" },
  { upTo: 0.9, label: "≤ 90%" },
  { upTo: Infinity, label: "> 90%" },
];

/** @param {number | undefined} use */
export const levelOf = (use) => (use === undefined ? "none" : String(levels.findIndex(({ upTo }) => use <= upTo)));

// Gravest first, since a sled has room for one mark.
const states = ["expunged", "unreachable", "over_capacity", "cordoned"];

/** What is amiss with a sled. @param {SledStatus} sled */
export const statesOf = (sled) =>
  states.filter((state) => state === sled.policy || state === sled.health || (state === "over_capacity" && sled.over_capacity));

/** All that the map knows of a sled, in words. @param {MappedSled} sled */
export function describe(sled) {
  return [
    `${sled.name} in ${sled.zone}/${sled.rack}: threads ${percent(sled.threads_used)}`,
    `memory ${percent(sled.ram_used)}`,
    ...(sled.accelerators_used === undefined ? [] : [`accelerators ${percent(sled.accelerators_used)}`]),
    ...statesOf(sled).map(words),
  ].join(", ");
}

/** @param {MappedSled[]} sleds @param {Measure} measure @param {(text: string) => void} search */
export function legend(sleds, measure, search) {
  /** @param {string} level @param {string} [state] */
  const swatch = (level, state) => h("span", { class: "swatch", "data-level": level, "data-state": state });
  const amiss = sleds.flatMap(statesOf);
  return [
    h("ul", { "aria-label": "Colours: how much is reserved" },
      levels.map(({ label }, level) => h("li", {}, swatch(String(level)), label)),
      measure.key === "accelerators" && h("li", {}, swatch("none"), "Has none")),
    h("ul", { "aria-label": "Marks: choose one to find its sleds" }, states.toReversed().map((state) => {
      const count = amiss.filter((each) => each === state).length;
      return (count > 0 || state !== "expunged") && h("li", { "data-key": state },
        h("button", { type: "button", onclick: () => search(words(state)) },
          swatch("0", state), words(state), h("b", {}, number(count))));
    })),
  ];
}
