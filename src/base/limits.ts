const MiB = 1024 * 1024;

/** Upper bounds above realistic inputs. Exceeding one fails fast; docs/safety.md lists them. */
export const limits = {
  /** A character takes up to three bytes in a response, and six in a message whose host escapes it. */
  sourceChars: 8 * MiB,
  responseBytes: 64 * MiB,
  messageBytes: 64 * MiB,
  xmlDepth: 200,
  /** Elements and attributes per response. A small node takes fifty times its serialized size in memory. */
  xmlNodes: 2_000_000,
  /** For one text in one call. Each edit searches the result of those before it. */
  edits: 1000,
  /** The changes of one change set, and the objects of one activation. */
  objectsPerCall: 200,
  /** Of one export or import, without packages and the members of function groups. */
  objectsPerImport: 2000,
  queuedCalls: 256,
  httpSessions: 100,
  /** SAP's own limit. */
  sourceLineChars: 255,
} as const;
