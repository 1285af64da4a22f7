// The least that a trick-taking game can be: follow suit, the highest card wins, hearts score.
// A card is a number from 0 to 51, which is cheaper to compare and to send than a name.
const { INVALID_MOVE } = require("boardgame.io/core");

const SEATS = [0, 1, 2, 3];
const PACK = Array.from({ length: 52 }, (_, card) => card);
const HEARTS = 2;

const suit = (card) => Math.floor(card / 13);

function deal(random) {
  const pack = random.Shuffle(PACK);
  return SEATS.map((seat) => pack.slice(seat * 13, seat * 13 + 13));
}

function play({ G, random }, card) {
  const hand = G.hands[G.turn];
  const index = hand.indexOf(card);
  const led = suit(G.trick.length ? G.trick[0] : card);
  if (index < 0 || (suit(card) !== led && hand.some((held) => suit(held) === led))) {
    return INVALID_MOVE;
  }
  hand.splice(index, 1);
  G.trick.push(card);
  G.turn = (G.turn + 1) % 4;
  if (G.trick.length < 4) return;

  const best = Math.max(...G.trick.filter((played) => suit(played) === led));
  G.turn = (G.turn + G.trick.indexOf(best)) % 4;
  G.scores[G.turn] += G.trick.filter((played) => suit(played) === HEARTS).length;
  G.trick = [];
  if (hand.length === 0 && --G.dealsLeft > 0) G.hands = deal(random);
}

module.exports = {
  name: "tricks",
  disableUndo: true,
  setup: ({ random }, { deals }) => ({
    hands: deal(random),
    trick: [],
    scores: [0, 0, 0, 0],
    turn: 0,
    dealsLeft: deals,
  }),
  moves: { play },
  turn: { maxMoves: 1, order: { first: () => 0, next: ({ G }) => G.turn } },
  endIf: ({ G }) => G.dealsLeft === 0,
  playerView: ({ G: { hands, ...open }, playerID }) => ({ ...open, hand: hands[playerID] }),
};
