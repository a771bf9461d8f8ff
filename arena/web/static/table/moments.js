// A finished game, moment by moment. A moment is the number of moves that have been made.
"use strict";

class Moments {
  constructor(board, game) {
    this.board = board;
    this.game = game;
    this.dealt = board.hands.map((hand) => hand.split(" "));
    const holder = (card) => this.dealt.findIndex((hand) => hand.includes(card));
    this.plays = game.plays ? game.plays.split(" ").map((card) => [holder(card), card]) : [];
    this.moves = [...game.calls, ...(game.namesTrumps ? [[game.declarers[0], game.trumps]] : []), ...this.plays];
    this.last = this.moves.length;
    this.firstLead = this.last - this.plays.length;
  }

  // The deal, the end of the auction, and each complete trick.
  get stops() {
    return [0, this.firstLead, ...this.game.winners.map((_, trick) => this.firstLead + 4 * trick + 4)];
  }

  // A remark belongs to the moment after its move, or to the end if it is about the whole game.
  after(move) {
    return Math.min(move + 1, this.last);
  }

  // The other players are not told of a fault, so one seat's view has only its own until the end.
  isStandIn(move, moment = this.last, watcher = null) {
    const seat = this.moves[move][0];
    const isKnown = watcher === null || watcher === seat || moment === this.last;
    return isKnown && move >= (this.game.standIns?.[seat] ?? Infinity);
  }

  // `watcher` is the seat whose view this is, or null to see every hand.
  position(moment, watcher = null) {
    const { board, game } = this;
    const played = this.plays.slice(0, Math.max(0, moment - this.firstLead));
    const winners = game.winners.slice(0, played.length >> 2);
    const turnUp = played.length < 4 ? board.turnUp : null;
    const isShown = (seat) =>
      watcher === null ||
      watcher === seat ||
      game.disclosures.some(([from, to, whose]) => from <= moment && to === watcher && whose === seat);
    const hands = this.dealt.map((dealt, seat) =>
      dealt
        .filter((card) => !played.some((play) => play[1] === card))
        .map((card) => (isShown(seat) || card === turnUp ? card : null)),
    );
    const isInPlay = moment >= this.firstLead && this.plays.length > 0;
    return {
      players: game.players,
      dealer: board.dealer,
      declarers: moment >= game.calls.length ? game.declarers : [],
      trumps: game.trumps,
      turnUp,
      hands,
      calls: played.length ? [] : game.calls.slice(0, moment),
      trick: played.slice((played.length - 1) & ~3),
      standIns: played.map((_, play) => this.isStandIn(this.firstLead + play, moment, watcher)).slice((played.length - 1) & ~3),
      tricksWon: isInPlay ? hands.map((_, seat) => winners.filter((winner) => winner === seat).length) : null,
      turn: this.moves[moment]?.[0],
      winner: played.length % 4 ? null : winners.at(-1),
    };
  }

  // What has just happened.
  caption(moment, watcher = null) {
    if (!moment) return `${Words.seats[this.board.dealer]} deals, and turns up the ${Words.card(this.board.turnUp)}.`;
    const [seat, move] = this.moves[moment - 1];
    const who = Words.seats[seat] + (this.isStandIn(moment - 1, moment, watcher) ? "'s stand-in" : "");
    const played = moment - this.firstLead;
    if (moment <= this.game.calls.length) {
      const verbs = { pass: "passes", propose: "proposes", accept: "accepts" };
      return `${who} ${verbs[move] ?? `calls ${Words.call(move)}`}.`;
    }
    if (!played) return `${who} names ${Words.suits[move]}.`;
    const taken = played % 4 ? "" : ` ${Words.seats[this.game.winners[played / 4 - 1]]} takes trick ${played / 4}.`;
    return `${who} ${played % 4 === 1 ? "leads" : "plays"} the ${Words.card(move)}.${taken}`;
  }
}
