// What the person is doing now: the selection, any question put to them, and their edits.

import { $ } from "./dom.js";
import { CLASS_KEYS, showClasses, showItem, showPlayers } from "./inspector.js";
import { offersFor } from "./offers.js";
import { jump, momentOf, pause, playClip, playhead } from "./playback.js";
import { drawQueue, nextOpen, queue, refreshQueue } from "./queue.js";
import { Declined, Stale, isOpen, load, news, periodOf, review, send } from "./review.js";
import { fetchTracks, frameAt } from "./tracks.js";

const HINT_KEYS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const UNREACHABLE =
  "The server does not answer, so nothing more can be saved. Earlier edits are safe: run playstate review again.";

export const desk = {
  offers: offersFor(null),
  // While a player or a class is asked for: {show, answer(key), and for a player hints, pick(column)}
  question: null,
};
const waiting = [];
let isCutOff = false;

/** Keys wait their turn, so that each acts on what the one before it left. */
export async function inTurn(task) {
  if (waiting.push(task) > 1) return;
  document.body.ariaBusy = "true";
  while (waiting.length) {
    try {
      await waiting[0]();
    } catch (error) {
      await recover(error);
      // Keys typed ahead were meant for a page on which that edit had been made.
      waiting.length = 1;
    }
    waiting.shift();
    draw();
  }
  document.body.ariaBusy = "false";
}

export function say(text, isWarning = false) {
  Object.assign($("#message"), {
    textContent: text,
    title: text,
    className: isWarning ? "warning" : "",
  });
}

export async function select(item, { plays = true } = {}) {
  if (!item) return;
  [queue.selected, desk.question] = [item, null];
  await fetchTracks(item.period, momentOf(item), momentOf(item));
  if (plays) playClip(item);
  else jump(item.period, momentOf(item));
  const next = nextOpen(item);
  if (next) fetchTracks(next.period, momentOf(next), momentOf(next));
}

/** Decides the selected item, and goes on to the next. */
export async function decide(command) {
  const item = queue.selected;
  const { fresh } = await edit({ ...command, id: item?.id });
  await moveOn(item, fresh);
}

/** Changes the selected item, and stays on it with the playhead at the part that changed. */
export async function amend(command) {
  const item = review.items.get((await edit({ ...command, id: queue.selected?.id })).subject);
  await select(item, { plays: false });
  if (command.do !== "split" && (command.edge === "start" || "start" in command))
    jump(item.period, item.start);
  if (command.edge === "end" || "end" in command) jump(item.period, item.end);
}

export async function takeOffer(key) {
  const instead = desk.offers.instead.find((offer) => offer.key === key);
  const missed = desk.offers.missed.find((offer) => offer.key === key);
  if (instead) {
    const { label, column, start, opponent } = instead;
    await decide({ do: "change", label, column, start, opponent });
  } else if (missed) {
    await insert({ do: "accept", id: missed.id });
  }
}

export function askForPlayer() {
  if (!queue.selected) throw new Declined("Select an action or a stoppage first");
  jump(queue.selected.period, momentOf(queue.selected));
  askWho(queue.selected.kind === "action" ? "Who played it?" : "Who restarts?", (column) =>
    amend({ do: "change", column }),
  );
}

export function addAction() {
  if (!review.match.actions.length)
    throw new Declined("This match was analysed for its stoppages only");
  pause();
  const { period, time: start } = playhead;
  askWho("Add an action by…", (column) => {
    const answer = (key) => {
      const label = CLASS_KEYS.action[key.toLowerCase()];
      return label && insert({ do: "add", period, start, column, label });
    };
    desk.question = { show: () => showClasses(column), answer };
  });
}

export async function addStoppage() {
  const { subject } = await edit({ do: "stop", period: playhead.period, start: playhead.time });
  queue.selected = review.items.get(subject);
  say("Added a stoppage. Play on to the restart, and press O.");
}

export async function sweep() {
  const { period, time, watchedFrom } = playhead;
  await edit({ do: "sweep", period, start: watchedFrom, end: time });
  queue.selected = nextOpen({ period, start: time, end: -Infinity, id: 0 }) ?? queue.selected;
  playhead.watchedFrom = time;
}

export async function turn(way) {
  const { subject, items } = await edit({ do: way });
  const isShown = (item) => review.inOrder.includes(item);
  const changed = [review.items.get(subject), ...items.sort((a, b) => a.start - b.start)];
  await select(changed.find(isShown) ?? queue.selected ?? nextOpen(), { plays: false });
}

/** Takes in another tab's edits, and notices a server that has gone or come back. */
export async function lookForNews() {
  const latest = await news().catch(() => null);
  const isSame = latest
    ? latest.version === review.version && latest.trouble === review.trouble
    : true;
  if (isSame && isCutOff === !latest) return;
  inTurn(async () => {
    isCutOff = !latest;
    if (!latest) return;
    const now = await news();
    review.trouble = now.trouble;
    if (now.version !== review.version) {
      await catchUp();
      say("This match was changed in another tab. The page is up to date again.", true);
    }
  });
}

async function edit(command) {
  desk.question = null;
  if (command.do !== "sweep") pause();
  showSaving("Saving…", "");
  const answer = await send(command);
  isCutOff = false;
  showSaving("✓ Saved", "saved");
  say(answer.words);
  refreshQueue();
  return answer;
}

/** Puts in a missing action, and returns to the item that was being decided if that still stands. */
async function insert(command) {
  const { subject, fresh } = await edit(command);
  const added = review.items.get(subject);
  const current = queue.selected;
  const isNear = current && current.period === added.period && current.start < added.start;
  const isStillOpen = queue.rows.includes(current) && isOpen(current);
  if (isNear && isStillOpen && added.start - current.end < 2 * review.match.clip_margin_s) {
    await select(current);
  } else {
    await moveOn(added, fresh);
  }
}

async function moveOn(item, fresh) {
  const next = nextOpen(item, fresh);
  if (next) return select(next);
  queue.selected = review.items.get(item.id) ?? null;
  say(`${$("#message").textContent}. Nothing in this queue is undecided.`);
}

/** Letters go down the team sheets, so a player keeps theirs. Past 26, those in view come first. */
function askWho(words, pick) {
  const frame = frameAt(playhead.period, playhead.time);
  const isAway = (column) => !frame?.place(column);
  const columns = periodOf(playhead.period).columns.filter(
    (column) => review.match.players[column].identified || !isAway(column),
  );
  if (columns.length > 26) columns.sort((a, b) => isAway(a) - isAway(b));
  const hints = new Map(columns.map((column, index) => [column, HINT_KEYS[index] ?? ""]));
  const answer = (key) => {
    const column = columns[HINT_KEYS.indexOf(columns.length > 26 ? key : key.toLowerCase())];
    return key.length === 1 && column !== undefined && pick(column);
  };
  desk.question = { show: () => showPlayers(words, hints), answer, hints, pick };
}

async function catchUp() {
  const before = queue.selected;
  await load();
  refreshQueue();
  desk.question = null;
  if (!queue.selected) await select(nextOpen(before), { plays: false });
}

async function recover(error) {
  if ($("#saved").textContent === "Saving…") showSaving("Not saved", "failed");
  if (error instanceof Stale) {
    await catchUp().catch(() => (isCutOff = true));
    say(
      "Not saved: another tab had changed this match. The page is up to date now, so look again.",
      true,
    );
  } else if (error instanceof Declined) {
    say(`${error.message}.`, true);
  } else {
    isCutOff = !(await news().catch(() => null));
    say(isCutOff ? "Not saved." : `Not saved. ${error.message}`, true);
    if (!isCutOff) reportError(error);
  }
}

function showSaving(textContent, className) {
  Object.assign($("#saved"), { textContent, className });
}

function draw() {
  const trouble = isCutOff
    ? UNREACHABLE
    : review.trouble && `Your edits are saved, but ${review.trouble}`;
  Object.assign($("#trouble"), { hidden: !trouble, textContent: trouble });
  if (!review.match) return;
  desk.offers = offersFor(queue.selected);
  if (desk.question) desk.question.show();
  else showItem(queue.selected, desk.offers);
  drawQueue();
  dispatchEvent(new Event("redraw"));
}
