// The playhead: it plays an item's clip and comes to rest on the item, or plays on freely.

import { clamp } from "./dom.js";
import { between, isLive, periodOf, review } from "./review.js";
import { fetchTracks } from "./tracks.js";

const SPEEDS = [1, 2, 0.5];
const LONGEST_STEP_S = 0.25;
const LOOK_AHEAD_S = 6;
const TOUCH_SHOWN_S = 0.45;
const keepsStill = matchMedia("(prefers-reduced-motion: reduce)");

export const playhead = {
  period: 1,
  time: 0,
  isPlaying: false,
  speed: 1,
  watchedFrom: 0, // where the stretch began that has played since, with no jump
};
let clip = null;

/** The moment that matters most in an item. */
export const momentOf = (item) => (item.kind === "stoppage" ? item.end : item.start);

export const isUnderWay = (item) =>
  item.kind === "action" &&
  item.start - 0.02 <= playhead.time &&
  playhead.time <= item.end + TOUCH_SHOWN_S;

/** The item to point out: the selected one during its clip, and elsewhere whatever is happening. */
export function itemInView(selected) {
  const { period, time } = playhead;
  const margin = review.match.clip_margin_s + 0.1;
  const isInClip =
    selected?.period === period && time > selected.start - margin && time < selected.end + margin;
  return isInClip
    ? selected
    : between(period, time - 1, time + 1)
        .filter(isLive)
        .findLast(isUnderWay);
}

export function playClip(item, { isAsked = false } = {}) {
  const margin = review.match.clip_margin_s;
  const [start, end] = [item.start - margin, item.end + margin];
  // The wait in the middle of a stoppage shows nothing.
  const isLong = item.kind === "stoppage" && item.end - item.start > 3 * margin;
  const parts = isLong
    ? [
        [start, item.start + margin],
        [item.end - margin, end],
      ]
    : [[start, end]];
  if (keepsStill.matches && !isAsked) {
    jump(item.period, momentOf(item));
  } else {
    jump(item.period, start);
    clip = { parts, rest: momentOf(item) };
    playhead.isPlaying = true;
  }
  playhead.watchedFrom = item.start;
}

export function jump(period, time) {
  playhead.period = period;
  stepTo(time);
  playhead.watchedFrom = playhead.time;
}

export function stepTo(time) {
  pause();
  moveTo(time);
  playhead.watchedFrom = Math.min(playhead.watchedFrom, playhead.time);
}

export function pause() {
  playhead.isPlaying = false;
  clip = null;
}

export function playOrPause() {
  const wasPlaying = playhead.isPlaying;
  pause();
  playhead.isPlaying = !wasPlaying;
}

export function changeSpeed() {
  playhead.speed = SPEEDS[(SPEEDS.indexOf(playhead.speed) + 1) % SPEEDS.length];
}

/** A video that is running keeps the time, so that its boxes stay on its players. */
export function advance(elapsed, videoTime) {
  if (!playhead.isPlaying) return;
  moveTo(videoTime ?? playhead.time + Math.min(elapsed, LONGEST_STEP_S) * playhead.speed);
  const hasEnded = playhead.time >= periodOf(playhead.period).end;
  if (clip && (hasEnded || playhead.time >= clip.parts[0][1])) {
    clip.parts.shift();
    if (clip.parts.length) moveTo(clip.parts[0][0]);
    else stepTo(clip.rest);
  } else if (hasEnded) {
    pause();
  }
}

function moveTo(time) {
  const { start, end } = periodOf(playhead.period);
  playhead.time = clamp(time, start, end);
  fetchTracks(playhead.period, playhead.time, playhead.time + LOOK_AHEAD_S);
}
