// Starts the page, and draws whenever something has changed or is playing.

import { desk, inTurn, lookForNews, say, select } from "./desk.js";
import { $, el } from "./dom.js";
import { drawFilm, filmTime, setUpFilm } from "./film.js";
import { setUpKeys } from "./keys.js";
import { columnAt, drawPitch } from "./pitch.js";
import { advance, itemInView, jump, playhead } from "./playback.js";
import { nextOpen, queue, refreshQueue, setUpQueue } from "./queue.js";
import { load, review } from "./review.js";
import { drawTimeline, setUpTimeline } from "./timeline.js";
import { clock, periodName } from "./words.js";

const NEWS_EVERY_MS = 2000;
let isFrameAsked = false;
let lastFrameMs = null;

function redraw() {
  if (!isFrameAsked) requestAnimationFrame(drawFrame);
  isFrameAsked = true;
}

function drawFrame(nowMs) {
  isFrameAsked = false;
  advance((nowMs - (lastFrameMs ?? nowMs)) / 1000, filmTime());
  lastFrameMs = playhead.isPlaying ? nowMs : null;
  const item = itemInView(queue.selected);
  const [inFilm, onPitch] = [drawFilm, drawPitch].map((draw) => draw(item, desk.question?.hints));
  if (review.match.videos.length) dodge($("#stage").matches(".swapped") ? onPitch : inFilm);
  drawTimeline(queue.selected);
  write("#clock", `${periodName(playhead.period)}  ${clock(playhead.time, 2)}`);
  write("#play span", playhead.isPlaying ? "Pause" : "Play");
  write("#speed", `${playhead.speed}×`);
  if (playhead.isPlaying) redraw();
}

/** Moves the small picture to the other corner when it would hide the player. */
function dodge(point) {
  const { clientWidth, clientHeight, classList } = $("#stage");
  if (!point || point[1] < 0.5 * clientHeight) return;
  if (Math.abs(point[0] / clientWidth - 0.5) > 0.1)
    classList.toggle("dodged", point[0] > clientWidth / 2);
}

function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

/** A link such as `#2:754.3` opens the match at that period and second. */
function followLink() {
  const [period, time] = location.hash.slice(1).split(":").map(Number);
  if (review.match.periods.some(({ number }) => number === period) && Number.isFinite(time)) {
    jump(period, time);
  }
}

function startQueue() {
  refreshQueue();
  return select(nextOpen() ?? queue.rows[0]);
}

function showTitle() {
  const { name, teams } = review.match;
  const [home, away] = teams.map((team, index) => el(`span.who.team-${index}`, team.name));
  $("#title").replaceChildren(
    home,
    ...(away ? [el("span.faint", "v"), away] : []),
    el("span.faint", name),
  );
  document.title = `${name}: playstate review`;
}

inTurn(async () => {
  await load();
  const choose = (item) => inTurn(() => select(review.items.get(item.id)));
  showTitle();
  setUpFilm();
  setUpQueue(choose, () => inTurn(startQueue));
  setUpTimeline(choose, redraw);
  setUpKeys();
  $("#add").hidden = !review.match.actions.length;
  $("#pitch canvas").addEventListener("click", (event) => {
    const column = columnAt(event);
    if (column !== undefined) inTurn(() => desk.question?.pick?.(column));
  });
  addEventListener("redraw", redraw);
  addEventListener("resize", () => inTurn(() => {}));
  addEventListener("hashchange", () => inTurn(followLink));
  addEventListener("focus", lookForNews);
  setInterval(lookForNews, NEWS_EVERY_MS);

  const [first] = review.match.periods;
  jump(first.number, first.start);
  await startQueue();
  followLink();
  say(
    review.notes.join(" ") || "Enter accepts and X rejects. Press ? for all the keys.",
    review.notes.length > 0,
  );
});
