// Plays Hearts and Shithead against bots, knowing the rules of neither.
// It runs under Node (npm start -- [URL]); but for process.argv, it is what a browser would run.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { BotLevel, type LegalAction } from "./gen/upcard/v1/action_pb";
import { PlayerService } from "./gen/upcard/v1/player_service_pb";
import type { RulesSchema } from "./gen/upcard/v1/rules_pb";
import { type Table, TableState } from "./gen/upcard/v1/table_pb";
import { TableService } from "./gen/upcard/v1/table_service_pb";

// A failed fetch arrives as Unknown, and a stream that is cut short as Internal.
const PASSING = [
  Code.Unavailable, Code.DeadlineExceeded, Code.ResourceExhausted, Code.Unknown, Code.Internal,
];

const transport = createConnectTransport({ baseUrl: process.argv[2] ?? "http://localhost:8080" });
const players = createClient(PlayerService, transport);
const tables = createClient(TableService, transport);
const headers = new Headers();
const options = { headers, timeoutMs: 10_000 };

async function backOff(error: unknown, failures: number) {
  const { code } = ConnectError.from(error);
  if (!PASSING.includes(code) || failures > 20) throw error;
  console.error(`${Code[code]}: trying again`);
  const pause = Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
  await new Promise((resolve) => setTimeout(resolve, pause));
}

/** Retry: `requestId` and `decision` make it safe to send the very same request again. */
async function retry<Reply>(send: () => Promise<Reply>): Promise<Reply> {
  for (let failures = 0; ; failures++) {
    try {
      return await send();
    } catch (error) {
      await backOff(error, failures);
    }
  }
}

/** Resume: after a break, the last cursor brings all that was missed, from any replica. */
async function* snapshots(table: Table) {
  yield table;
  let [cursor, failures] = [table.cursor, 0];
  while (table.state !== TableState.FINISHED) {
    try {
      for await (const update of tables.watchTable({ tableId: table.id, cursor }, { headers })) {
        [cursor, failures] = [update.cursor || cursor, 0];
        if (update.table) yield (table = update.table);
      }
    } catch (error) {
      await backOff(error, ++failures);
    }
  }
}

const anyOf = <Item>(items: Item[]) => items[Math.floor(Math.random() * items.length)];

/** Any minCards to maxCards of its cards, or any one of its slots, is legal. */
function choose({ verb, cards, maxCards, slots }: LegalAction) {
  return slots.length ? { verb, slot: anyOf(slots) } : { verb, cards: cards.slice(0, maxCards) };
}

async function play(rules: MessageInitShape<typeof RulesSchema>) {
  const bots = [BotLevel.STANDARD, BotLevel.STANDARD, BotLevel.STANDARD];
  const request = { rules, bots, botDelay: {}, requestId: crypto.randomUUID() };
  let table = await retry(() => tables.createTable(request, options));
  for await (table of snapshots(table)) {
    if (!table.decision) continue;
    const action = choose(anyOf(table.legalActions));
    const move = { tableId: table.id, decision: table.decision, action };
    await retry(() => tables.applyAction(move, options)).catch((error: ConnectError) => {
      // The table has moved on since this snapshot, and the watch will bring a newer one.
      if (![Code.Aborted, Code.FailedPrecondition].includes(error.code)) throw error;
    });
  }
  console.log(`${table.game}: finished in place ${table.outcome?.places[table.mySeat!]}`);
}

const guest = await retry(() => players.createGuest({ displayName: "TypeScript" }, options));
headers.set("authorization", `Bearer ${guest.token}`);
await play({ game: { case: "hearts", value: { targetScore: 50 } } });
await play({ game: { case: "shithead", value: {} } });
