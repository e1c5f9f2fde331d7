export type TokenFailureCause = "noTicket" | "unknownService" | "noKdc" | "noLibrary" | "other";

/** `token` is in Base64. `detail` is the operating system's own message or status. */
export type TokenResult = { token: string } | { cause: TokenFailureCause; detail?: string };
