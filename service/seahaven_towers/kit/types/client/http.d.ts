export function send(url: URL, init: RequestInit, options?: import("../client.js").Options): Promise<any>;
export function newKey(): string;
export function unreachable(more?: Partial<Problem>): Problem;
export function isPassing({ status }: Problem): boolean;
export function sleep(seconds: number, ...signals: (AbortSignal | undefined)[]): Promise<any>;
import { Problem } from "../problem.js";
