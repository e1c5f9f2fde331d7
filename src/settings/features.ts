// Features that a setting turns on. A tool or parameter that requires one is neither listed nor accepted without it.

/** The setting that enables each feature. */
export const featureSettings = { systems: "ABAP_MCP_SYSTEMS", workspace: "ABAP_MCP_WORKSPACE" } as const;

export type Feature = keyof typeof featureSettings;
