import { Vault } from "../vault.js";
/** A vault's folder. */
export type Root = string | URL;
/** The real path, or the absolute one when there is none: opening that says what is wrong. */
export declare function locate(root: Root): Promise<string>;
export declare function withVault<Result>(root: string, work: (vault: Vault) => Promise<Result>): Promise<Result>;
