/** @type {Record<string, string>} */
export const SUITS: Record<string, string>;
/** @type {(number: number, noun: string) => string} */
export const counted: (number: number, noun: string) => string;
export namespace problemMessages {
    let card: AboutOne;
    let problem: (problem: {
        code: string;
        detail: string;
    }) => string;
    let notACard: AboutOne;
    let cardIsHome: AboutOne;
    let cardIsIn: AboutTwo;
    let covered: AboutTwo;
    let coveredByRun: AboutTwo;
    let wrongCount: (card: string, count: number) => string;
    let runTooLong: (count: number, limit: number) => string;
    let nowhereToGo: AboutOne;
    let noColumn: AboutOne;
    let cellsFull: string;
    let cellHolds: AboutOne;
    let targetInCell: AboutOne;
    let targetOfOtherSuit: AboutOne;
    let targetCovered: AboutOne;
    let alreadyThere: AboutOne;
    let notDue: AboutTwo;
    let kingRequired: string;
    let takesOnly: AboutTwo;
    let takesNothing: AboutOne;
    let gameOver: string;
    let nothingToUndo: string;
    let nothingToRedo: string;
    let movedOn: string;
    let gameClosed: string;
    let notYourGame: string;
    let unreachable: string;
    let slowServer: string;
    let slowToken: string;
    let failedToken: string;
    let signedOut: string;
}
export type AboutOne = (text: string) => string;
export type AboutTwo = (first: string, second: string) => string;
