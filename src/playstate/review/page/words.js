// How times, classes and players are written.

import { el } from "./dom.js";
import { review } from "./review.js";

const SPELLINGS = { throw_in: "Throw-in", kick_off: "Kick-off" };
const DOUBTFUL = 0.6;

export const className = (label) =>
  SPELLINGS[label] ?? label[0].toUpperCase() + label.slice(1).replace("_", " ");

export function itemName(item) {
  if (item.kind === "action") return className(item.label);
  return item.label ? `Stoppage, ${className(item.label).toLowerCase()}` : "Stoppage";
}

export function clock(seconds, decimals = 1) {
  const size = Number(Math.abs(seconds).toFixed(decimals));
  const rest = (size % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${seconds < 0 && size ? "−" : ""}${Math.floor(size / 60)}:${rest}`;
}

export const periodName = (number) =>
  ["1st half", "2nd half", "Extra 1", "Extra 2"][number - 1] ?? `Period ${number}`;
/** Never 100%, as only a person is sure. */
export const percent = (share) =>
  share == null ? "" : `${Math.min(Math.round(100 * share), 99)}%`;
export const teamIndex = (team) => review.match.teams.findIndex((each) => each.id === team);
export const teamName = (team) => review.match.teams[teamIndex(team)]?.name ?? "";

/** What fits on a dot: a shirt number, or the number or the first letters in a longer id. */
export function shirt({ id, identified }) {
  if (!identified) return "?";
  return id.length <= 3
    ? id
    : (id.match(/(?<!\d)\d{1,2}(?!\d)/)?.[0] ?? [...id].slice(0, 3).join(""));
}

/** A narrow column cuts off the end, so the number comes before any name that could be long. */
export function playerName({ team, id, name, identified }) {
  const club = teamName(team);
  if (!identified) return `${club}, unnamed`;
  return !name && ["home", "away"].includes(club) ? `${club} ${id}` : `${id} ${name || club}`;
}

/** A player, or else a team, with the team's colour. */
export function who({ column, team }) {
  const player = review.match.players[column];
  const text = player ? playerName(player) : teamName(team);
  return text ? el(`span.who.cut.team-${teamIndex(player?.team ?? team)}`, text) : el("span");
}

export function verdict(item, words = "") {
  if (item.state === "accepted") return el("span.verdict.accepted", "Accepted");
  if (item.state === "rejected") return el("span.verdict.rejected", "Rejected");
  const text = item.confidence == null ? "" : percent(item.confidence) + words;
  return el(item.confidence < DOUBTFUL ? "span.verdict.doubtful" : "span.verdict", text);
}
