// One sled in full: its use, devices and instances.

import { call, hasStatus, list } from "../api.js";
import { h } from "../dom.js";
import { bandwidth, bytes, counted, number, percent, some } from "../format.js";
import { linkTo } from "../route.js";
import { badge, empty, gauge, meter, named, stateBadge, table } from "../widgets.js";

/** @import {Child} from "../dom.js" */
/** @import {Instance, Reservation, Sled} from "../types.js" */
/** @typedef {{instance: Instance, held: Reservation}} Guest */

const maxInstances = 2000;

/** @param {string} name @param {AbortSignal} signal @returns {Promise<Child>} */
export async function sledDetails(name, signal) {
  const missing = empty("There is no such sled", "It may have been deleted.");
  // A browser resolves dots in a path, escaped or not.
  if (name.startsWith(".")) return missing;
  const path = `sleds/${encodeURIComponent(name)}`;
  try {
    const [sled, instances] = await Promise.all([call(path, {}, signal), list(`${path}/instances`, {}, maxInstances, signal)]);
    return details(sled, instances.items, instances.more);
  } catch (error) {
    if (hasStatus(error, 400, 404)) return missing;
    throw error;
  }
}

/** @param {Sled} sled @param {Instance[]} instances @param {boolean} more */
function details(sled, instances, more) {
  const guests = instances.flatMap((instance) =>
    [instance.reservation, instance.target].flatMap((held) => (held?.sled === sled.name ? [{ instance, held }] : [])));
  // As on the server, 100 × 1.15 must not round down to 114.
  const threads = Math.floor(sled.hardware_threads * sled.cpu_overcommit + 1e-9);
  return [
    h("p", { class: "badges" }, stateBadge(sled.policy), stateBadge(sled.health),
      sled.over_capacity && stateBadge("over_capacity"), sled.held_whole && badge("held whole by a cluster", "busy")),
    h("dl", {}, facts(sled).map(([term, value]) => value && [h("dt", {}, term), h("dd", {}, value)])),
    h("div", { class: "pair" },
      gauge("Threads", threads - sled.free.hardware_threads, threads, number),
      gauge("Memory", sled.reservoir_ram - sled.free.reservoir_ram, sled.reservoir_ram, bytes)),
    h("section", { "data-key": "instances" },
      h("h3", {}, more ? `First ${counted(guests.length, "instance")}` : counted(guests.length, "instance")),
      guests.length > 0 && table("Instances on this sled", ["Name", "State", "Threads", "Memory"], guests.map(guestRow))),
    devices("Accelerators", sled.free.accelerators.map((device) => ({
      index: device.index,
      name: `${device.model || device.arch}${device.memory ? ` ${bytes(device.memory)}` : ""}`,
      use: 1 - device.share,
      free: device.share > 0 ? `${percent(device.share)} free` : "taken",
      users: guests.filter(({ held }) => held.accelerators.some(({ index }) => index === device.index)),
    }))),
    devices("NICs", sled.free.nics.map((nic) => {
      const users = guests.filter(({ held }) => held.nics.some(({ index }) => index === nic.index));
      const taken = users.flatMap(({ held }) => held.nics).reduce((sum, { index, mbps }) => sum + (index === nic.index ? mbps : 0), 0);
      return { index: nic.index, name: nic.type, use: taken / (taken + nic.mbps), free: `${bandwidth(nic.mbps)} free`, users };
    })),
  ];
}

/** @param {Sled} sled @returns {[string, Child][]} */
function facts(sled) {
  const labels = Object.entries(sled.labels ?? {}).map(([key, value]) => [h("code", {}, `${key}=${value}`), " "]);
  return [
    ["Place", `zone ${sled.zone}, rack ${sled.rack}`],
    ["Class", sled.host_class],
    ["CPU", [sled.cpu?.model_name, sled.cpu?.arch].filter(Boolean).join(", ")],
    ["Overcommit", sled.cpu_overcommit !== 1 && `${number(sled.cpu_overcommit)} × ${counted(sled.hardware_threads, "thread")}`],
    ["Agent", sled.agent_url],
    ["Labels", labels.length > 0 && labels],
  ];
}

/** @param {Guest} guest */
function guestRow({ instance, held }) {
  const { name, project } = instance;
  return {
    key: `${project}/${name}`,
    cells: [
      named(h("a", { href: linkTo("instances", { project, name }) }, project === "default" ? name : `${project}/${name}`)),
      held === instance.target ? badge("arriving", "busy") : stateBadge(instance.run_state),
      number(held.hardware_threads),
      bytes(held.reservoir_ram),
    ],
  };
}

/** @param {string} title @param {{index: number, name: string, use: number, free: string, users: Guest[]}[]} all */
function devices(title, all) {
  return all.length > 0 && h("section", { "data-key": title }, h("h3", {}, title),
    h("ul", { class: "devices" }, all.map(({ index, name, use, free, users }) => h("li", {},
      h("div", {}, h("span", { class: "muted" }, `#${index} `), name),
      meter(`${name} number ${index}`, use),
      h("div", { class: "muted" }, [some(users.map(({ instance }) => instance.name), 3), free].filter(Boolean).join(" · "))))));
}
