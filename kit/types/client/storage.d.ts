/** One server's values in `localStorage`. Where that is missing, blocked or full, in memory. */
export class Storage {
    /** @param {string} url */
    constructor(url: string);
    /** @type {(name: string) => any} */
    get: (name: string) => any;
    /** @type {(isWanted: (name: string) => boolean) => [string, any][]} */
    entries: (isWanted: (name: string) => boolean) => [string, any][];
    /** Null removes. @type {(name: string, value: unknown) => void} */
    set: (name: string, value: unknown) => void;
    /** Once one value cannot be saved, the later ones stay in memory too. @type {(values: Record<string, unknown>) => void} */
    setInTurn: (values: Record<string, unknown>) => void;
    #private;
}
