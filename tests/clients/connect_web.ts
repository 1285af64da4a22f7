// Drives a server with the real browser client, and reports what it saw.
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { ErrorInfoSchema } from "./gen/google/rpc/error_details_pb";
import { BotLevel, Verb } from "./gen/upcard/v1/action_pb";
import { GameService } from "./gen/upcard/v1/game_service_pb";
import { PlayerService } from "./gen/upcard/v1/player_service_pb";
import { TableService } from "./gen/upcard/v1/table_service_pb";

async function refusal(call: () => Promise<unknown>) {
  const error = await call().then(() => undefined, ConnectError.from);
  return error && `${Code[error.code]} ${error.findDetails(ErrorInfoSchema)[0]?.reason}`;
}

export async function report(baseUrl: string, protocol: string, format: string) {
  const create = protocol === "connect" ? createConnectTransport : createGrpcWebTransport;
  const transport = create({ baseUrl, useBinaryFormat: format === "binary" });
  const { games } = await createClient(GameService, transport).listGames({});
  const guest = await createClient(PlayerService, transport).createGuest({ displayName: "Zoë" });
  const signed = { headers: { authorization: `Bearer ${guest.token}` }, timeoutMs: 120_000 };
  const tables = createClient(TableService, transport);
  const rules = { game: { case: "shithead", value: {} } } as const;
  const wanted = { rules, seatCount: 2, bots: [BotLevel.STANDARD], botDelay: {} };
  const table = await tables.createTable(wanted, signed);
  const tableId = table.id;

  const nonsense = { tableId, decision: 1, action: { verb: Verb.ARRANGE, cards: ["ZZ"] } };
  const refusals = [
    await refusal(() => tables.applyAction(nonsense, signed)),
    await refusal(() => tables.watchTable({ tableId })[Symbol.asyncIterator]().next()),
    await refusal(() => tables.getTable({ tableId: "x".repeat(70_000) }, signed)),
  ];

  // The game can end only if the first update arrives while its stream is still open.
  const sequences: number[] = [];
  let [first, last] = [0, table];
  for await (const update of tables.watchTable({ tableId }, signed)) {
    if (!first && update.table) {
      first = update.table.lastSequence;
      await tables.updateSeat({ tableId, change: { case: "autoplay", value: true } }, signed);
    }
    sequences.push(...update.events.map((event) => event.sequence));
    last = update.table ?? last;
  }
  return {
    games: games.map((game) => game.id),
    name: table.seats[0].displayName,
    refusals,
    everyEventOnce:
      sequences.length === last.lastSequence - first &&
      sequences.every((sequence, index) => sequence === first + index + 1),
    places: last.outcome?.places.length,
  };
}
