// Positions and boxes, fetched in pieces as the playhead nears them.

import { periodOf, review } from "./review.js";

const MOST_PIECES = 40;
const BALL = 1;
const PLAYERS = 4;
const pieces = new Map();

/** Resolves when a span can be drawn. */
export function fetchTracks(period, start, end) {
  const [first, last] = [start, end].map((time) => Math.floor(time / review.match.piece_s));
  const numbers = Array.from({ length: last - first + 1 }, (_, step) => first + step);
  return Promise.all(numbers.map((number) => piece(period, number).arrival));
}

/** Everyone at any time, between frames too. Null in a gap, and until the piece has come. */
export function frameAt(period, time) {
  const { rows } = piece(period, Math.floor(time / review.match.piece_s));
  const { has_boxes, frame_s } = periodOf(period);
  const count = review.match.players.length;
  const width = PLAYERS + count * (has_boxes ? 6 : 2);
  if (!rows?.length) return null;

  let after = 0;
  while (after + width < rows.length && rows[after] < time) after += width;
  const before = Math.max(after - width, 0);
  const closest = time - rows[before] < rows[after] - time ? before : after;
  const step = rows[after] - rows[before];
  const isBridged = step > 0 && step <= review.match.longest_bridge_s && time <= rows[after];
  if (!isBridged && Math.abs(rows[closest] - time) > 1.5 * frame_s) return null;

  const share = isBridged ? (time - rows[before]) / step : NaN;
  const value = (at) => {
    const blend = rows[before + at] + share * (rows[after + at] - rows[before + at]);
    return Number.isNaN(blend) ? rows[closest + at] : blend;
  };
  const values = (first, size) =>
    Number.isNaN(value(first)) ? null : Array.from({ length: size }, (_, at) => value(first + at));
  return {
    ball: values(BALL, 3),
    place: (column) => (column === undefined ? null : values(PLAYERS + 2 * column, 2)),
    box: (column) =>
      has_boxes && column !== undefined ? values(PLAYERS + 2 * count + 4 * column, 4) : null,
  };
}

function piece(period, number) {
  const key = `${period}/${number}`;
  const entry = pieces.get(key) ?? request(key);
  pieces.delete(key);
  pieces.set(key, entry);
  if (pieces.size > MOST_PIECES) pieces.delete(pieces.keys().next().value);
  return entry;
}

function request(key) {
  const entry = {};
  entry.arrival = fetch(`api/tracks/${key}`)
    .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject()))
    .then((bytes) => {
      entry.rows = new Float32Array(bytes);
      dispatchEvent(new Event("redraw"));
    })
    .catch(() => setTimeout(() => pieces.delete(key), 1000));
  return entry;
}
