export function listenToPointer(table: Table, hand: Hand, signal: AbortSignal): void;
import type { Table } from "./table.js";
import type { Hand } from "./hand.js";
