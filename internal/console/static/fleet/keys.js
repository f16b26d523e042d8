// Where each key moves the focus in the map.

/**
 * Returns the cell that a key leads to, which at an edge is the same one, or null if the key does not move.
 * @param {HTMLElement} map @param {HTMLElement} cell @param {KeyboardEvent} event
 */
export function neighbour(map, cell, { key, ctrlKey }) {
  const racks = [...map.getElementsByClassName("slots")];
  const rack = /** @type {Element} */ (cell.parentElement);
  const before = racks[racks.indexOf(rack) - 1];
  const after = racks[racks.indexOf(rack) + 1];
  const zone = /** @type {Element} */ (cell.closest(".zone"));
  // A long rack wraps, and the vertical arrows follow the lines as they are drawn.
  const width = getComputedStyle(rack).gridTemplateColumns.split(" ").length;
  const index = [...rack.children].indexOf(cell);
  const line = Math.floor(index / width);
  /** @param {Element} of */
  const lastLine = (of) => Math.floor((of.childElementCount - 1) / width);
  /** @param {Element} of @param {number} onLine */
  const inColumn = (of, onLine) => of.children[onLine * width + (index % width)] ?? of.lastElementChild;

  /** @type {Record<string, () => Element | null | undefined>} */
  const moves = {
    ArrowLeft: () => cell.previousElementSibling ?? before?.lastElementChild,
    ArrowRight: () => cell.nextElementSibling ?? after?.firstElementChild,
    ArrowUp: () => (line > 0 ? inColumn(rack, line - 1) : before && inColumn(before, lastLine(before))),
    ArrowDown: () => (line < lastLine(rack) ? inColumn(rack, line + 1) : after && inColumn(after, 0)),
    Home: () => (ctrlKey ? racks[0] : rack).firstElementChild,
    End: () => (ctrlKey ? racks[racks.length - 1] : rack).lastElementChild,
    PageUp: () => (zone.previousElementSibling ?? zone).querySelector(".sled"),
    PageDown: () => zone.nextElementSibling?.querySelector(".sled"),
  };
  return key in moves ? /** @type {HTMLElement} */ (moves[key]() ?? cell) : null;
}
