// Draws a team's page.
"use strict";

const MARKS = { ok: "✓", warning: "!", failed: "✗" };
const pence = (value) => (value < -0.005 ? "−" : value < 0.005 ? "" : "+") + Math.abs(value).toFixed(2);
const shellWord = (text) => (/^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function stepItem(step) {
  return element(
    "li",
    { className: step.mark },
    element("span", { className: "mark", role: "img", ariaLabel: step.mark }, MARKS[step.mark]),
    element("span", {}, step.name),
    element("span", { className: "detail" }, step.detail),
    step.evidence.length ? element("pre", {}, step.evidence.join("\n")) : "",
  );
}

function verdict({ status, version }) {
  return { waiting: "Being checked", accepted: `Accepted as version ${version}`, refused: "Refused" }[status];
}

function submissionItem(submission, place) {
  const received = element("time", { dateTime: submission.received }, timeWords(submission.received));
  return element(
    "details",
    { className: submission.status, open: place === 0 },
    element("summary", {}, element("b", {}, verdict(submission)), " ", received),
    element("ol", { className: "steps" }, ...submission.report.map(stepItem)),
  );
}

function versionOption({ version, received, disqualified }, entry) {
  const remark = disqualified ? " (disqualified)" : version === entry ? " (your entry)" : "";
  const state = { value: version, disabled: Boolean(disqualified), selected: version === entry };
  return element("option", state, `Version ${version}, sent ${timeWords(received)}${remark}`);
}

const entry = (term, detail) => [element("dt", {}, term), element("dd", {}, detail)];

function eventItem({ time, what, detail, by }) {
  const isNews = by && !["team", "arena"].includes(by) && detail !== `by the ${by}`;
  return entry(`${sentence(what)}, ${timeWords(time)}`, isNews ? `${detail} (by the ${by})` : detail);
}

function headline({ table, teams, standing: row }) {
  const figure = (label, value, remark) => element("div", {}, ...entry(label, value), element("dd", {}, remark));
  const [best, worst] = [row.best_team_rank, row.worst_team_rank];
  const rank = row.team_rank ? `of ${teams}${best !== worst ? `; could be ${best} to ${worst}` : ""}` : "not ranked";
  const interval = row.low === null ? "too soon for an interval" : `95%: ${pence(row.low)} to ${pence(row.high)}`;
  const page = element("a", { href: row.page }, `in ${row.games.toLocaleString("en-GB")} games by version ${row.version}`);
  return [
    figure(table === "provisional" ? "Provisional rank" : "Rank in the final", String(row.team_rank ?? "–"), rank),
    figure("Rating", row.score === null ? "–" : pence(row.score), row.score === null ? "" : interval),
    figure("Faults", String(row.faults), page),
  ];
}

function roundRow({ number, is_final, is_void, version, games, score, margin }) {
  const rating = pence(score) + (margin === null ? "" : ` ± ${margin.toFixed(2)}`);
  const name = is_void ? "A void final" : is_final ? "The final" : String(number);
  return element("tr", {}, element("th", { scope: "row" }, name), ...[version, games, rating].map((cell) => element("td", {}, String(cell))));
}

function drawResults(team) {
  const { results } = team;
  const row = team.status === "withdrawn" ? null : results.standing;
  say("final", results.final_words);
  byId("rating").hidden = !row?.games;
  draw("#rating", [row, results.table, results.teams], () => (row ? headline(results) : []));
  say("against", row?.games ? `A rating is the pence won in a game against ${results.against}.` : "");
  byId("at-home").hidden = !results.at_home;
  say("at-home-words", results.at_home?.words);
  say("at-home-commands", results.at_home?.commands.join("\n"));
  drawList("rounds", "tbody", [...results.rounds].reverse(), roundRow);
  drawList("worst", "dl", results.worst_boards, ({ board, pence: lost }) =>
    element("div", {}, ...entry(element("a", { href: `replay.html#board=${board}` }, `Board ${board}`), `${pence(lost)} a game`)),
  );
  drawList("faults", "dl", results.faults, ({ board, leg, move, version, kind, detail }) => {
    const href = `replay.html#board=${board}&leg=${leg}&move=${move + 1}`;
    return entry(element("a", { href }, `Board ${board}, leg ${leg}`), `Version ${version}, ${kind}: ${detail}`);
  });
  const bot = shellWord(results.standing?.name ?? team.name);
  const board = results.worst_boards[0]?.board ?? 1;
  say("reading", `arena show games.jsonl.gz --bot ${bot} --result lost --swing 6\narena show games.jsonl.gz --board ${board}`);
}

function drawTeam(team) {
  say("team-name", team.name);
  say("standing", team.status_words);
  say("whose-deadline", "Your deadline");
  say("deadline", team.deadline_words || "none");
  say("refusal", team.refusal && `You cannot submit just now: ${team.refusal}`);
  draw("#version", [team.versions, team.version], () => team.versions.map((each) => versionOption(each, team.version)).reverse());
  byId("versions").hidden = !team.may_choose || team.versions.length < 2;
  const params = team.versions.find((each) => each.version === team.version)?.params ?? {};
  drawList("params", "dl", Object.entries(params), ([key, value]) => entry(key, JSON.stringify(value)));
  const none = [element("p", { className: "lede" }, "None so far.")];
  draw("#submissions", team.submissions, () => (team.submissions.length ? team.submissions.map(submissionItem) : none));
  drawList("absences", "dl", [...team.absences].reverse(), ({ name, reason }) => entry(sentence(name), reason));
  drawList("history", "dl", [...team.history].reverse(), eventItem);
  drawResults(team);
}
