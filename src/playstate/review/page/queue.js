// The list of items, its order and filters, and which of them is selected.

import { $, el } from "./dom.js";
import { byTime, isOpen, review } from "./review.js";
import { className, clock, itemName, playerName, verdict, who } from "./words.js";

const ROW = 26;
const scroller = $("#queue");
const list = $("#queue > div");
const LISTS = {
  account: (item) => item.state !== "candidate",
  action: (item) => item.state !== "candidate" && item.kind === "action",
  stoppage: (item) => item.kind === "stoppage",
  candidate: (item) => item.state === "candidate",
  open: (item) => item.state === "suggested",
  all: () => true,
};
// A candidate is the more doubtful the likelier it is, as the account leaves it out.
const sureness = (item) =>
  item.state === "candidate" ? 1 - item.confidence : (item.confidence ?? 1);
const ORDERS = { time: byTime, doubt: (a, b) => sureness(a) - sureness(b) || byTime(a, b) };

export const queue = { rows: [], selected: null };

export function setUpQueue(select, onFilter) {
  const { actions, restarts, teams, players } = review.match;
  for (const label of new Set([...actions, ...restarts])) {
    $("#label").add(new Option(className(label), label));
  }
  teams.forEach(({ name }, index) => $("#who").add(new Option(name, `team ${index}`)));
  players.forEach((player, column) => {
    if (player.identified) $("#who").add(new Option(playerName(player), column));
  });
  $("#filters").addEventListener("change", onFilter);
  scroller.addEventListener("scroll", drawRows);
  list.addEventListener("click", ({ target }) => {
    const row = target.closest(".item");
    if (row) select(review.items.get(Number(row.dataset.id)));
  });
}

export function refreshQueue() {
  const [label, whom] = [$("#label").value, $("#who").value];
  const team = review.match.teams[whom.split("team ")[1]]?.id;
  const isListed = LISTS[$("#list").value];
  const isWanted = (item) =>
    isListed(item) &&
    (!label || item.label === label) &&
    (!whom || (team ? item.team === team : item.column === Number(whom)));
  queue.rows = review.inOrder.filter(isWanted).sort(order());
  const current = review.items.get(queue.selected?.id);
  queue.selected = current && current.state !== "replaced" ? current : null;
}

const order = () => ORDERS[$("#order").value];

/** The row after or before an item, which need not be listed itself. */
export function neighbour(item, step) {
  if (!item) return queue.rows[0];
  const isBeyond = (row) => row.id !== item.id && step * order()(row, item) > 0;
  return step > 0 ? queue.rows.find(isBeyond) : queue.rows.findLast(isBeyond);
}

/** What to decide next: what a correction has just brought up, or else the next that is open. */
export function nextOpen(after, fresh = []) {
  const compare = order();
  const open = queue.rows.filter(isOpen);
  const isFresh = (row) => compare === byTime && fresh.includes(row);
  return open.find((row) => !after || isFresh(row) || compare(row, after) > 0) ?? open[0];
}

export function drawQueue() {
  list.style.height = `${queue.rows.length * ROW}px`;
  const index = queue.rows.indexOf(queue.selected);
  if (index >= 0)
    scroller.scrollTop = index * ROW - Math.floor(scroller.clientHeight / 3 / ROW) * ROW;
  drawRows();

  const account = review.inOrder.filter(LISTS.account);
  const decided = account.filter((item) => !isOpen(item)).length;
  Object.assign($("progress"), { max: account.length || 1, value: decided });
  $("#progress span").textContent = `${decided} of ${account.length} decided`;
}

/** Only the rows in view, as a match has thousands. */
function drawRows() {
  const first = Math.max(Math.floor(scroller.scrollTop / ROW) - 2, 0);
  const rows = queue.rows.slice(first, first + Math.ceil(scroller.clientHeight / ROW) + 4);
  list.replaceChildren(...rows.map((item, index) => drawRow(item, first + index)));
  if (!rows.length) list.append(el("p.faint", "Nothing matches these filters."));
}

function drawRow(item, index) {
  const period = review.match.periods.length > 1 ? `${item.period} · ` : "";
  const row = el(
    `div.item.${item.state}`,
    el(`span.verdict.${item.state}`, { accepted: "✓", rejected: "✕" }[item.state]),
    el("span.faint", period + clock(item.start)),
    el("span.cut", itemName(item)),
    who(item),
    verdict(item),
  );
  row.role = "option";
  row.ariaSelected = String(item === queue.selected);
  row.dataset.id = item.id;
  row.style.top = `${index * ROW}px`;
  return row;
}
