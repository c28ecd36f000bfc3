export function keyboardFor(table: Table, hand: Hand, say: (text: string) => void): (event: KeyboardEvent) => boolean;
import type { Table } from "./table.js";
import type { Hand } from "./hand.js";
