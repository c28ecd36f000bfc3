/** @param {Table} table */
export function celebrate(table: Table): void;
import type { Table } from "./table.js";
