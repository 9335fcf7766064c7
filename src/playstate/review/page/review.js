// The page's copy of the review. It changes only on the server's word.

export const review = {
  match: null,
  notes: [],
  version: "",
  items: new Map(),
  inOrder: [], // the actions and stoppages that can be shown, by time
  checked: [],
  trouble: null,
};

export class Stale extends Error {}
export class Declined extends Error {}

export const isLive = (item) => item.state === "suggested" || item.state === "accepted";
export const isOpen = (item) => item.state === "suggested" || item.state === "candidate";
export const byTime = (a, b) =>
  a.period - b.period || a.start - b.start || a.end - b.end || a.id - b.id;
export const periodOf = (number) => review.match.periods.find((each) => each.number === number);

const columns = new Map();
const playerKey = (team, id) => `${team}\n${id}`;

export async function load() {
  const answer = await ask("api/review");
  if (review.match && JSON.stringify(review.match) !== JSON.stringify(answer.match)) {
    location.reload();
  }
  review.match = answer.match;
  review.notes = answer.notes;
  answer.match.players.forEach(({ team, id }, column) => columns.set(playerKey(team, id), column));
  review.items.clear();
  take(answer);
}

/** Resolves once the edit is on the disk, with its words, its subject and the items it changed. */
export async function send(command) {
  const answer = await ask("api/edit", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...command, version: review.version }),
  });
  const wasLive = new Set(
    answer.items
      .map(({ id }) => review.items.get(id))
      .filter((old) => old && isLive(old))
      .map(({ id }) => id),
  );
  take(answer);
  return { ...answer, fresh: answer.items.filter((item) => isLive(item) && !wasLive.has(item.id)) };
}

export const news = () => ask("api/version");

/** The actions and stoppages that reach into a span. */
export function between(period, start, end) {
  return review.inOrder.filter(
    (item) => item.start <= end && item.end >= start && item.period === period,
  );
}

function take(answer) {
  for (const id of answer.gone) review.items.delete(id);
  for (const item of answer.items) {
    item.column = columns.get(playerKey(item.team, item.player));
    review.items.set(item.id, item);
  }
  const isShown = (item) => item.kind !== "watched" && item.state !== "replaced";
  review.inOrder = [...review.items.values()].filter(isShown).sort(byTime);
  ({ version: review.version, checked: review.checked, trouble: review.trouble } = answer);
}

async function ask(path, options) {
  const response = await fetch(path, options);
  if (response.status === 409) throw new Stale();
  if (response.status === 422) throw new Declined((await response.json()).detail);
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response.json();
}
